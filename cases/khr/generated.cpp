#include <future>

#include "cases/generated/generate.hpp"
#include "cases/generated/named_program.hpp"
#include "cases/generated/recipe.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck::khr_generated {
namespace {

// The plain programs of each tier are shared among the entries, so that a device with many takes no longer.
constexpr size_t quick_programs = 10;
constexpr size_t full_programs = 200;

using generator::Kind;

// So many programs of each of a kind's sizes. The entries take turns.
struct Share {
  Kind kind;
  uint32_t quick;
  uint32_t full;
};
using Shares = std::array<Share, 6>;
constexpr Shares hardware_shares{{{Kind::shaped, 3, 90},
                                  {Kind::staged, 4, 110},
                                  {Kind::respelled, 1, 40},
                                  {Kind::wide, 1, 40},
                                  {Kind::array, 1, 8},
                                  {Kind::chain, 1, 6}}};
constexpr Shares software_shares{{{Kind::shaped, 1, 12},
                                  {Kind::staged, 1, 15},
                                  {Kind::respelled, 1, 10},
                                  {Kind::wide, 0, 4},
                                  {Kind::array, 1, 3},
                                  {Kind::chain, 0, 2}}};

Case case_in(Tier tier, const Capabilities& device, const generator::NamedProgram& named) {
  Case test = generator::case_of(device, named);
  test.tier = tier;
  return test;
}

std::vector<Case> plain_cases(const Capabilities& device, const std::vector<Entry>& entries) {
  std::vector<Case> all;
  for (const Entry& entry : entries) {
    for (uint64_t seed = 0; seed < ceil_divide(full_programs, entries.size()); ++seed) {
      const generator::NamedProgram named = generator::program_from_seed(device, entry, seed);
      if (!is_sound(named.program, device)) continue;
      const bool is_quick = seed < ceil_divide(quick_programs, entries.size());
      all.push_back(case_in(is_quick ? Tier::quick : Tier::full, device, named));
    }
  }
  return all;
}

std::vector<Case> shared_cases(const Capabilities& device, const Share& share) {
  std::vector<Case> all;
  for (const uint32_t size : generator::sizes_for(device, share.kind)) {
    const generator::Recipe recipe{share.kind, size};
    std::vector<Entry> suited = generator::usable_entries(device, share.kind);
    std::erase_if(suited, [&](const Entry& entry) { return !suits(recipe, entry); });
    Random(prefix_of(recipe), 0).shuffle(suited);
    // Longer chains take a compiler too long for the quick tier.
    const bool is_costly = share.kind == Kind::chain && size > 16;
    for (uint64_t seed = 0; seed < share.full && !suited.empty(); ++seed) {
      all.push_back(case_in(seed < share.quick && !is_costly ? Tier::quick : Tier::full, device,
                            generator::program_from_seed(device, suited[seed % suited.size()], seed, recipe)));
    }
  }
  return all;
}

void enumerate(const Capabilities& device, Cases& cases) {
  const auto add = [&](const Case& test) { cases.add(test.params, *test.pipeline, test.prepare, test.tier); };
  // Seeds and edits have no end, so no loop could come upon a name.
  if (cases.sought() != nullptr) {
    for (const std::string& name : Names(*cases.sought())) {
      if (const auto named = generator::program_named(device, name)) add(case_in(Tier::full, device, *named));
    }
    return;
  }
  const std::vector<Entry> entries = generator::usable_entries(device);
  // This family takes the longest to list, and a run waits for that.
  std::vector<std::future<std::vector<Case>>> parts;
  parts.push_back(std::async(std::launch::async, [&] { return plain_cases(device, entries); }));
  for (const Share& share : device.identity.is_software() ? software_shares : hardware_shares)
    parts.push_back(std::async(std::launch::async, [&] { return shared_cases(device, share); }));
  for (auto& part : parts) std::ranges::for_each(part.get(), add);
}

const Family family{
    generator::family_name,
    {.rule =
         "khr.composite.value khr.program.control_flow khr.program.uniform_operands "
         "khr.mul_add.product khr.mul_add.float_bounds[entry!=s*|u*] "
         "khr.specialization.arrays[seed=shaped*] khr.memory.shared[seed=staged*] khr.program.size[seed=array*|chain*]",
     .needs = {Feature::cooperative_matrix, Feature::vulkan_memory_model, Feature::compute_full_subgroups},
     .quick = Coverage::values,
     .slow = true,
     .slowest = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_generated
