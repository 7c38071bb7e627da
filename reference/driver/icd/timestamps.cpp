// Query pools, which hold only timestamps. The clock is simulated, and moves only while a shader runs.

#include <cstring>

#include "reference/driver/icd/objects.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct VkQueryPool_T {
  std::vector<std::optional<uint64_t>> queries;

  std::span<std::optional<uint64_t>> range(uint32_t first, uint32_t count, const char* rule) {
    coopcheck::driver::require(uint64_t{first} + count <= queries.size(), rule, "a query lies beyond its pool");
    return std::span(queries).subspan(first, count);
  }
};

namespace coopcheck::driver {
namespace {

VkResult create_pool(VkDevice /*device*/, const VkQueryPoolCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                     VkQueryPool* pool) {
  require(info->queryType == VK_QUERY_TYPE_TIMESTAMP, "coopcheck-not-implemented", "a query that is no timestamp");
  *pool = new VkQueryPool_T{std::vector<std::optional<uint64_t>>(info->queryCount)};
  return VK_SUCCESS;
}

void reset_now(VkDevice /*device*/, VkQueryPool pool, uint32_t first, uint32_t count) {
  std::ranges::fill(pool->range(first, count, "VUID-vkResetQueryPool-firstQuery-09437"), std::nullopt);
}

void reset(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
  const auto queries = pool->range(first, count, "VUID-vkCmdResetQueryPool-firstQuery-09437");
  commands->actions.emplace_back([queries](ComputeState& /*state*/) { std::ranges::fill(queries, std::nullopt); });
}

template <class Stage>
void write_timestamp(VkCommandBuffer commands, Stage /*stage*/, VkQueryPool pool, uint32_t number) {
  const auto query = pool->range(number, 1, "VUID-vkCmdWriteTimestamp-query-04904");
  commands->actions.emplace_back([query](ComputeState& state) {
    require(!query[0], "VUID-vkCmdWriteTimestamp-None-00830", "the query has not been reset");
    query[0] = state.device->nanoseconds;
  });
}

// A submission runs inside the call that makes it ready, so there is nothing to wait for.
VkResult get_results(VkDevice /*device*/, VkQueryPool pool, uint32_t first, uint32_t count, size_t size, void* data,
                     VkDeviceSize stride, VkQueryResultFlags flags) {
  const auto queries = pool->range(first, count, "VUID-vkGetQueryPoolResults-firstQuery-09437");
  const size_t width = (flags & VK_QUERY_RESULT_64_BIT) != 0 ? 8 : 4;
  const bool with_availability = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0;
  for (size_t i = 0; i < queries.size(); ++i) {
    require((i * stride) + (with_availability ? 2 * width : width) <= size, "VUID-vkGetQueryPoolResults-dataSize-00817",
            "the results do not fit");
    std::byte* const to = static_cast<std::byte*>(data) + (i * stride);
    const uint64_t is_available = queries[i].has_value() ? 1 : 0;
    const uint64_t value = as_planted(queries[i].value_or(0));
    if (is_available != 0) std::memcpy(to, &value, width);
    if (with_availability) std::memcpy(to + width, &is_available, width);
  }
  return std::ranges::all_of(queries, &std::optional<uint64_t>::has_value) ? VK_SUCCESS : VK_NOT_READY;
}

}  // namespace

Commands timestamp_commands() {
  return {COOPCHECK_COMMAND(vkCreateQueryPool, create_pool),
          COOPCHECK_COMMAND(vkDestroyQueryPool, destroy<VkQueryPool>),
          COOPCHECK_COMMAND(vkResetQueryPool, reset_now),
          COOPCHECK_COMMAND(vkCmdResetQueryPool, reset),
          COOPCHECK_COMMAND(vkCmdWriteTimestamp, write_timestamp<VkPipelineStageFlagBits>),
          COOPCHECK_COMMAND(vkCmdWriteTimestamp2, write_timestamp<VkPipelineStageFlags2>),
          COOPCHECK_COMMAND(vkGetQueryPoolResults, get_results)};
}

}  // namespace coopcheck::driver
