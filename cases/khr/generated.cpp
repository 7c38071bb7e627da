#include "cases/generated/generate.hpp"
#include "cases/generated/specimen.hpp"
#include "cases/support/placement.hpp"
#include "framework/model/unlisted.hpp"

namespace coopcheck {
namespace {

// The programs of each tier are shared among the entries, so that a device with many takes no longer.
constexpr size_t quick_programs = 20;
constexpr size_t full_programs = 200;

void enumerate(const Capabilities& device, Cases& cases) {
  const std::vector<Entry> entries = generator::usable_entries(device);
  for (const Entry& entry : entries) {
    for (uint64_t seed = 0; seed < ceil_divide(full_programs, entries.size()); ++seed) {
      generator::CaseParts parts = generator::parts_of(device, generator::specimen_of(device, entry, seed));
      const Tier tier = seed < ceil_divide(quick_programs, entries.size()) ? Tier::quick : Tier::full;
      cases.add(parts.params, parts.pipeline, std::move(parts.prepare), tier);
    }
  }
}

std::optional<Case> build(const Capabilities& device, std::string_view name) {
  const std::optional<generator::Specimen> specimen = generator::specimen_named(device, name);
  if (!specimen) return std::nullopt;
  return generator::case_of(device, *specimen);
}

const Family family{
    generator::family_name,
    {.rule = "SPV_KHR_cooperative_matrix and, where the program uses it, SPV_NV_cooperative_matrix2",
     .needs = {Feature::cooperative_matrix, Feature::vulkan_memory_model, Feature::compute_full_subgroups},
     .quick = Coverage::values,
     .slow = true},
    enumerate};
const CaseBuilder builder{generator::family_name, build};

}  // namespace
}  // namespace coopcheck
