#include "cases/kernel/nv2_tiles.hpp"

#include "cases/kernel/operands.hpp"
#include "cases/support/pipelines.hpp"
#include "cases/support/shapes.hpp"

namespace coopcheck {
namespace {

bool lists_both_forms(const std::vector<Entry>& entries, const Entry& entry) {
  return std::ranges::count(entries, entry) > 0 && std::ranges::count(entries, with_f32_accumulators(entry)) > 0;
}

}  // namespace

std::vector<Entry> convertible_entries(const std::vector<Entry>& entries) {
  std::vector<Entry> found;
  for (const Entry& entry : entries) {
    if (multiplies_f16(entry) && lists_both_forms(entries, entry)) found.push_back(entry);
  }
  return found;
}

std::vector<Entry> flexible_tiles(const Capabilities& device, Sizes (*sizes_of)(const Entry&)) {
  std::vector<Entry> tiles;
  for (const Entry& granules : convertible_entries(distinct_flexible_entries(device))) {
    add_distinct(tiles, resized(granules, sizes_of(granules)));
  }
  return tiles;
}

Entry with_f32_accumulators(Entry entry) {
  entry.c = entry.result = Component::f32;
  return entry;
}

std::optional<Pipeline> nv2_pipeline(const Capabilities& device, Cases& cases, std::string shader,
                                     const std::vector<Entry>& multiplies) {
  if (!can_use_nv2_instructions(device, cases)) return std::nullopt;
  Pipeline pipeline = entry_pipeline(device, std::move(shader), multiplies.front());
  const std::vector<Entry> listed = distinct_entries(device);
  for (const Entry& entry : multiplies) {
    if (lists_both_forms(listed, entry)) continue;
    if (std::max({entry.m, entry.n, entry.k}) > device.limits.flexible_dimensions_max_dimension) {
      cases.lacks("a large enough cooperativeMatrixFlexibleDimensionsMaxDimension");
      return std::nullopt;
    }
    pipeline.require({Feature::nv2_flexible_dimensions});
  }
  return pipeline;
}

}  // namespace coopcheck
