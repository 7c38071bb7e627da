// Attention with a masked online softmax, in KHR and in NV2 form.
#include <fmt/format.h>

#include <numeric>

#include "cases/kernel/attention_data.hpp"
#include "cases/kernel/nv2_tiles.hpp"
#include "cases/kernel/operands.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::kernel_attention {
namespace {

std::string block_name(const Sizes& block) { return fmt::format("block{}x{}x{}", block.m, block.n, block.k); }

// Keys and the depth are the N of one multiply and the K of the other.
uint32_t least_side(const Entry& entry) { return std::lcm(entry.n, entry.k); }

bool can_load_tiles(const Entry& entry) {
  return lines_may_abut(entry.a_type(), Layout::row_major) && lines_may_abut(entry.b_type(), Layout::row_major);
}

// What shaders/kernel/attention.comp declares.
uint32_t khr_shared_bytes(const Entry& entry, const Sizes& block) {
  const uint32_t sum = bytes_of(entry.result);
  return (block.m * block.k * (2 + sum)) + (block.n * block.k * 2) + (block.m * (sum + 8));
}

// Two subgroups and `scale` times the least side, or as much as the device has room for.
std::optional<Sizes> khr_block(const Capabilities& device, const Entry& entry, uint32_t scale) {
  for (const uint32_t side : {scale * least_side(entry), least_side(entry)}) {
    for (uint32_t subgroups = std::min(max_subgroups(device), 2U); subgroups > 0; --subgroups) {
      const Sizes block{subgroups * entry.m, side, side};
      if (khr_shared_bytes(entry, block) <= shared_memory_for(device, Scope::subgroup)) return block;
    }
  }
  return std::nullopt;
}

void enumerate_khr(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (!multiplies_f16(entry) || entry.scope != Scope::subgroup || !can_load_tiles(entry) ||
        !lines_may_abut(entry.result_type(), Layout::column_major)) {
      continue;
    }
    // A software driver is slow to compile the larger block, so its quick tier has the smaller.
    const std::array scales = device.identity.is_software() ? std::array{1U, 2U} : std::array{2U, 1U};
    const uint32_t quick_scale = scales.front();
    std::set<uint32_t> sides;
    for (const uint32_t scale : scales) {
      const std::optional<Sizes> block = khr_block(device, entry, scale);
      if (!block || !sampled(cases, scale >= quick_scale) || !sides.insert(block->n).second) continue;
      Pipeline pipeline = compute_pipeline(device, "kernel/attention.comp", block->m / entry.m);
      define_entry(pipeline, entry);
      add_attention(cases.with({{"entry", entry}, {"block", block_name(*block)}},
                               scale == quick_scale ? Tier::quick : Tier::full),
                    pipeline, entry, *block);
    }
  }
}

// What shaders/kernel/attention_staged.glsl declares.
uint32_t staged_shared_bytes(const Sizes& block) {
  return ((std::max(block.m, block.n) * 2) + (block.m * 4)) * block.k;
}

void add_nv2(const Capabilities& device, Cases& cases, const Entry& scoring, bool tensors) {
  const Sizes block{scoring.m, scoring.n, scoring.k};
  const Entry summing = resized(scoring, {block.m, block.k, block.n});
  if (!tensors && (!can_load_tiles(scoring) || staged_shared_bytes(block) > shared_memory_for(device, scoring.scope))) {
    return;
  }
  std::optional<Pipeline> pipeline = nv2_pipeline(device, cases, "kernel/attention_nv2.comp", {scoring, summing});
  if (!pipeline) return;
  define_matrix(*pipeline, "P", summing.a_type());
  define_matrix(*pipeline, "V", summing.b_type());
  define_matrix(*pipeline, "O", summing.result_type());
  define_matrix(*pipeline, "S", with_f32_accumulators(scoring).result_type());
  define_matrix(*pipeline, "WIDE", with_f32_accumulators(summing).result_type());
  if (tensors) pipeline->define("TENSORS").require({Feature::nv2_tensor_addressing});
  add_attention(cases.with({{"entry", scoring}, {"loads", tensors ? "tensors" : "staged"}}), *pipeline, scoring, block);
}

void enumerate_nv2(const Capabilities& device, Cases& cases) {
  // Without flexible dimensions, only an entry whose N is its K can serve both multiplies.
  for (const Entry& entry : convertible_entries(distinct_entries(device))) {
    if (entry.n == entry.k) add_nv2(device, cases, entry, false);
  }
  const auto block_of = [](const Entry& granules) {
    const uint32_t queries = granules.scope == Scope::workgroup ? 2 * granules.m : granules.m;
    return Sizes{queries, least_side(granules), 2 * least_side(granules)};
  };
  for (const Entry& tile : flexible_tiles(device, block_of)) {
    const bool tensors = device.has(Feature::nv2_tensor_addressing);
    if (tensors) add_nv2(device, cases, tile, true);
    if (sampled(cases, !tensors)) add_nv2(device, cases, tile, false);
  }
}

const Family khr{"kernel.attention",
                 {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.barrier "
                          "khr.load.short_stride khr.arithmetic.float",
                  .quick = Coverage::values,
                  .slow = true},
                 enumerate_khr};

const Family nv2{"kernel.attention_nv2",
                 {.rule = "nv2.reduce.lines nv2.per_element.arguments nv2.convert.use khr.mul_add.product "
                          "khr.mul_add.float_bounds",
                  .needs = {Feature::cooperative_matrix, Feature::nv2_reductions, Feature::nv2_per_element_operations,
                            Feature::nv2_conversions},
                  .quick = Coverage::values,
                  .slow = true},
                 enumerate_nv2};

}  // namespace
}  // namespace coopcheck::kernel_attention
