#include "cases/generated/generate.hpp"
#include "cases/generated/specimen.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck {
namespace {

// The programs of each tier are shared among the entries, so that a device with many takes no longer.
constexpr size_t quick_programs = 20;
constexpr size_t full_programs = 200;

void enumerate(const Capabilities& device, Cases& cases) {
  const auto add = [&](const generator::Specimen& specimen, Tier tier) {
    const Case test = generator::case_of(device, specimen);
    cases.add(test.params, *test.pipeline, test.prepare, tier);
  };
  // Seeds and edits have no end, so no loop could come upon a name.
  if (cases.sought() != nullptr) {
    for (const std::string& name : Names(*cases.sought())) {
      if (const auto specimen = generator::specimen_named(device, name)) add(*specimen, Tier::full);
    }
    return;
  }
  const std::vector<Entry> entries = generator::usable_entries(device);
  for (const Entry& entry : entries) {
    for (uint64_t seed = 0; seed < ceil_divide(full_programs, entries.size()); ++seed) {
      add(generator::specimen_of(device, entry, seed),
          seed < ceil_divide(quick_programs, entries.size()) ? Tier::quick : Tier::full);
    }
  }
}

const Family family{
    generator::family_name,
    {.rule = "khr.composite.value khr.program.control_flow khr.program.uniform_operands "
             "khr.mul_add.product khr.mul_add.float_bounds[entry!=s*|u*]",
     .needs = {Feature::cooperative_matrix, Feature::vulkan_memory_model, Feature::compute_full_subgroups},
     .quick = Coverage::values,
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck
