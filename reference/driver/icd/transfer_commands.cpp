// The commands that copy to buffers and fill them.

#include <cstring>

#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

template <class Region>
void copy_buffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, uint32_t count, const Region* regions) {
  source->require_usage(VK_BUFFER_USAGE_TRANSFER_SRC_BIT, "VUID-vkCmdCopyBuffer-srcBuffer-00118");
  target->require_usage(VK_BUFFER_USAGE_TRANSFER_DST_BIT, "VUID-vkCmdCopyBuffer-dstBuffer-00120");
  for (const Region& region : std::span(regions, count)) {
    const auto from = source->range(region.srcOffset, region.size, "VUID-vkCmdCopyBuffer-size-00115");
    const auto to = target->range(region.dstOffset, from.size(), "VUID-vkCmdCopyBuffer-size-00116");
    commands->actions.emplace_back([from, to, memory = std::pair(source->start, target->start)](
                                       ComputeState& /*state*/) { std::memmove(to.data(), from.data(), from.size()); });
  }
}

void copy_buffer2(VkCommandBuffer commands, const VkCopyBufferInfo2* info) {
  copy_buffer(commands, info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions);
}

void fill_buffer(VkCommandBuffer commands, VkBuffer target, VkDeviceSize offset, VkDeviceSize size, uint32_t word) {
  target->require_usage(VK_BUFFER_USAGE_TRANSFER_DST_BIT, "VUID-vkCmdFillBuffer-dstBuffer-00029");
  const auto to = target->range(offset, size, "VUID-vkCmdFillBuffer-size-00027");
  commands->actions.emplace_back([to, word, memory = target->start](ComputeState& /*state*/) {
    for (size_t at = 0; at + sizeof word <= to.size(); at += sizeof word) std::memcpy(&to[at], &word, sizeof word);
  });
}

void update_buffer(VkCommandBuffer commands, VkBuffer target, VkDeviceSize offset, VkDeviceSize size,
                   const void* data) {
  target->require_usage(VK_BUFFER_USAGE_TRANSFER_DST_BIT, "VUID-vkCmdUpdateBuffer-dstBuffer-00034");
  const auto to = target->range(offset, size, "VUID-vkCmdUpdateBuffer-dataSize-00033");
  const auto* const start = static_cast<const std::byte*>(data);
  commands->actions.emplace_back([to, bytes = std::vector(start, start + to.size()), memory = target->start](
                                     ComputeState& /*state*/) { std::ranges::copy(bytes, to.begin()); });
}

}  // namespace

Commands transfer_commands() {
  return {COOPCHECK_COMMAND(vkCmdCopyBuffer, copy_buffer<VkBufferCopy>),
          COOPCHECK_COMMAND(vkCmdCopyBuffer2, copy_buffer2), COOPCHECK_COMMAND(vkCmdFillBuffer, fill_buffer),
          COOPCHECK_COMMAND(vkCmdUpdateBuffer, update_buffer)};
}

}  // namespace coopcheck::driver
