#include "cli/check/ways.hpp"

#include <algorithm>

#include "framework/bundle/replay.hpp"
#include "framework/shader/admission.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

constexpr std::array<std::string_view, 3> schedules{"schedule_backwards", "invocations_reversed",
                                                    "schedule_interleaved"};

std::vector<uint32_t> other_subgroup_sizes(const Bundle& bundle, const Capabilities& device) {
  std::vector<uint32_t> sizes;
  if (!subgroup_size_may_vary(bundle.pipeline) || !device.can_require_subgroup_size()) return sizes;
  const ModuleInfo module = checked_module(bundle);
  Pipeline pipeline = bundle.pipeline;
  pipeline.allow_varying_subgroup_size = false;
  for (uint32_t size = device.limits.min_subgroup_size; size <= device.limits.max_subgroup_size; size *= 2) {
    pipeline.required_subgroup_size = size;
    try {
      check_against_device(module, pipeline, device);
    } catch (const SuiteError&) {
      continue;  // The device would not choose a size that does not fit the workgroup.
    }
    if (size != device.limits.subgroup_size) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

std::vector<Way> ways_that_move_data(const Bundle& bundle, const Capabilities& device, bool watches_buffers) {
  std::vector<Way> ways{
      {{schedules[0], "stray_access_wraps", "vector_decoder_always", "components_by_column"}},
      {{schedules[1], "stray_access_reaches_buffer", "vector_decoder_never", "components_in_runs"}},
      {{schedules[2], "stray_vectors_end_in_one", "vector_decoder_sometimes", "components_scrambled"}}};
  if (has_matrices(bundle.spirv)) {
    ways.push_back({{"components_replicated", "bounds_end_early", "callbacks_repeated"}});
    ways.push_back({{"components_padded", "reduce_backwards"}});
  }
  for (const uint32_t size : other_subgroup_sizes(bundle, device)) ways.push_back({{}, size, watches_buffers});
  return ways;
}

std::vector<Way> ways_that_round(const Bundle& bundle) {
  std::vector<Way> ways{{{"flush_subnormals"}}};
  const std::vector<Entry> multiplies =
      has_matrices(bundle.spirv) ? inspect_module(bundle.spirv).multiplies : std::vector<Entry>{};
  if (std::ranges::any_of(multiplies, is_float, &Entry::result)) {
    for (const char* name : {"sum_like_hopper", "sum_like_ampere", "sum_like_volta", "sum_like_cdna2", "sum_sequential",
                             "sum_backwards", "sum_truncating", "round_toward_zero", "round_to_other_neighbour"})
      ways.push_back({{name}});
  }
  return ways;
}

std::vector<Way> parts_of(const Way& way) {
  std::vector<Way> parts;
  parts.reserve(way.variations.size());
  for (const std::string_view name : way.variations) parts.push_back({{name}, way.subgroup_size, way.watches_buffers});
  return parts.size() > 1 ? parts : std::vector<Way>{};
}

bool only_reorders(const Way& way) {
  return way.subgroup_size != 0 || std::ranges::find_first_of(way.variations, schedules) != way.variations.end();
}

}  // namespace coopcheck
