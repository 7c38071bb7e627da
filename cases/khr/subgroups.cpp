#include <fmt/format.h>

#include "cases/support/family.hpp"
#include "cases/support/workload.hpp"

namespace coopcheck::khr_subgroups {
namespace {

// How a pipeline settles its subgroup size.
struct Sizing {
  std::string name;
  uint32_t size = 0;  // The largest that it can be.
  uint32_t spirv_minor_version = 6;
  bool required = false;
  bool varying_flag = false;
  bool full_flag = true;

  [[nodiscard]] bool may_vary() const { return !required && (varying_flag || spirv_minor_version >= 6); }
};

std::vector<Sizing> sizings_of(const Capabilities& device) {
  const Limits& limits = device.limits;
  std::vector<Sizing> sizings{{numbered("default", limits.subgroup_size), limits.subgroup_size, 5},
                              {.name = "varying", .size = limits.max_subgroup_size},
                              {.name = "varying_no_flags", .size = limits.max_subgroup_size, .full_flag = false},
                              {"varying_by_flag", limits.max_subgroup_size, 5, false, true}};
  if (!device.can_require_subgroup_size()) return sizings;
  for (uint32_t size = std::max(limits.min_subgroup_size, 1U); size <= limits.max_subgroup_size; size *= 2) {
    sizings.push_back({numbered("required", size), size, 6, true});
  }
  return sizings;
}

// The workgroup, with its width in subgroups.
using Extent = std::array<uint32_t, 3>;

std::vector<Extent> extents_for(const Limits& limits, uint32_t size) {
  const uint32_t most =
      std::min(limits.max_compute_workgroup_invocations / size, limits.max_compute_workgroup_subgroups);
  const uint32_t widest = std::min(most, limits.max_compute_workgroup_size[0] / size);
  std::vector<Extent> extents;
  for (const Extent& extent :
       {Extent{1, 1, 1}, Extent{3, 1, 1}, Extent{widest, 1, 1}, Extent{2, 2, 1}, Extent{1, 2, 3}}) {
    if (extent[0] != 0 && extent[0] <= widest && extent[0] * extent[1] * extent[2] <= most)
      add_distinct(extents, extent);
  }
  return extents;
}

void add_case(const Capabilities& device, Cases& cases, const Sizing& sizing, const Extent& extent, const Entry& entry,
              Work work) {
  Pipeline pipeline = workload_pipeline(device, "khr/subgroups.comp", entry, work);
  pipeline.spirv_minor_version = sizing.spirv_minor_version;
  pipeline.required_subgroup_size = sizing.required ? sizing.size : 0;
  pipeline.allow_varying_subgroup_size = sizing.varying_flag;
  pipeline.require_full_subgroups = sizing.full_flag;
  pipeline.define("WIDTH", extent[0] * sizing.size).define("HEIGHT", extent[1]).define("DEPTH", extent[2]);
  if (sizing.varying_flag) pipeline.require({Feature::subgroup_size_control});
  if (sizing.may_vary()) pipeline.define("MAY_VARY");

  const uint32_t subgroups = extent[0] * extent[1] * extent[2];
  const uint32_t reported = sizing.may_vary() ? subgroups * sizing.size : sizing.size;
  cases.add(
      {{"subgroup_size", sizing.name},
       {"workgroup", fmt::format("subgroups{}x{}x{}", extent[0], extent[1], extent[2])},
       {"work", work},
       {"entry", entry}},
      pipeline,
      [=](Random& random) {
        // One subgroup goes round once more than the others.
        const uint32_t tiles = subgroups + 1;
        Dispatch dispatch{.buffers = workload_buffers(entry, work, tiles, random), .push_constants = words({tiles})};
        dispatch.buffers.push_back(word_output("sizes", std::vector(tiles, reported)));
        return dispatch;
      },
      sizing.required || extent == Extent{3, 1, 1} ? Tier::quick : Tier::full);
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = distinct_entries(device);
  std::erase_if(entries, [](const Entry& entry) { return entry.scope != Scope::subgroup; });
  for (const Sizing& sizing : sizings_of(device)) {
    for (const Extent& extent : extents_for(device.limits, sizing.size)) {
      for (const Work work : works) {
        // A matrix's layout depends on the subgroup size, so each size that can be required meets every entry.
        const size_t count = sizing.required && extent == Extent{1, 1, 1} ? entries.size() : 1;
        const std::string key = fmt::format("{}{}{}{}", sizing.name, extent[0], extent[1], name_of(work));
        for (const Entry& entry : some_of(cases, key, entries, count))
          add_case(device, cases, sizing, extent, entry, work);
      }
    }
  }
}

const Family family{"khr.subgroups", {.rule = "khr.program.subgroups", .quick_ignores = "entry"}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_subgroups
