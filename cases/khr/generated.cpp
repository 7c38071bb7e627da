#include <future>

#include "cases/generated/contents.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/named_program.hpp"
#include "cases/generated/recipe.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck::khr_generated {
namespace {

using generator::Kind;
using generator::NamedProgram;

// The programs that the tiers are drawn from: so many of each of a kind's sizes. The entries take turns, so that a
// device with many takes no longer.
struct Share {
  Kind kind;
  uint32_t hardware;
  uint32_t software;
};
constexpr std::array shares{Share{Kind::plain, 200, 200},   Share{Kind::shaped, 90, 12}, Share{Kind::staged, 110, 15},
                            Share{Kind::respelled, 40, 10}, Share{Kind::wide, 40, 4},    Share{Kind::array, 8, 3},
                            Share{Kind::chain, 6, 2}};

// `fuzz` found this one: a crash in docs/findings-nvidia.md.
constexpr std::string_view found_program =
    "khr.generated/f16_f16_f16_f16_16x16x16/respelled6336/20500300121710602/3014b575";

std::vector<NamedProgram> plain_programs(const Capabilities& device, uint32_t count) {
  const std::vector<Entry> entries = generator::usable_entries(device);
  std::vector<NamedProgram> all;
  for (const Entry& entry : entries) {
    for (uint64_t seed = 0; seed < ceil_divide(count, entries.size()); ++seed) {
      NamedProgram named = generator::program_from_seed(device, entry, seed);
      if (is_sound(named.program, device)) all.push_back(std::move(named));
    }
  }
  return all;
}

std::vector<NamedProgram> programs_of(const Capabilities& device, const Share& share) {
  const uint32_t count = device.identity.is_software() ? share.software : share.hardware;
  if (share.kind == Kind::plain) return plain_programs(device, count);
  std::vector<NamedProgram> all;
  for (const uint32_t size : generator::sizes_for(device, share.kind)) {
    const generator::Recipe recipe{share.kind, size};
    std::vector<Entry> suited = generator::usable_entries(device, share.kind);
    std::erase_if(suited, [&](const Entry& entry) { return !suits(recipe, entry); });
    Random(prefix_of(recipe), 0).shuffle(suited);
    for (uint64_t seed = 0; seed < count && !suited.empty(); ++seed)
      all.push_back(generator::program_from_seed(device, suited[seed % suited.size()], seed, recipe));
  }
  return all;
}

// Beyond these, a program takes too long to compile for the quick tier.
constexpr uint32_t longest_quick_chain = 16;
constexpr double heaviest_for_software = 3.4;

// The tiers count a program's recipe and constructs as they count another case's parameters.
Case offer_of(const Capabilities& device, const NamedProgram& named) {
  const generator::Recipe& recipe = named.program.recipe;
  const generator::Contents contents = contents_of(named.program);
  Case test = generator::case_of(device, named);
  test.weight = (contents.statements + contents.multiplies) / 6.0;
  test.shows = {{"recipe", prefix_of(recipe)}};
  for (const std::string_view construct : contents.constructs) test.shows.emplace_back("construct", construct);
  const bool is_costly = device.identity.is_software()
                             ? test.weight > heaviest_for_software
                             : recipe.kind == Kind::chain && recipe.size > longest_quick_chain;
  test.tier = is_costly ? Tier::full : Tier::quick;
  return test;
}

void enumerate(const Capabilities& device, Cases& cases) {
  const auto add = [&](const Case& test) {
    cases.weighing(test.weight, test.shows).add(test.params, *test.pipeline, test.prepare, test.tier);
  };
  // Seeds and edits have no end, so no loop could come upon a name.
  if (cases.sought() != nullptr) {
    for (const std::string& name : Names(*cases.sought())) {
      if (const auto named = generator::program_named(device, name)) add(generator::case_of(device, *named));
    }
    return;
  }
  // This family takes the longest to list, and a run waits for that.
  std::vector<std::future<std::vector<Case>>> parts;
  parts.reserve(shares.size());
  for (const Share& share : shares) {
    parts.push_back(std::async(std::launch::async, [&] {
      std::vector<Case> offers;
      for (const NamedProgram& named : programs_of(device, share)) offers.push_back(offer_of(device, named));
      return offers;
    }));
  }
  if (const auto named = generator::program_named(device, found_program)) add(generator::case_of(device, *named));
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
     .ignores = "seed|edits|hash",
     // In the first, NVIDIA's stores go astray when offsets and strides come from a uniform buffer.
     .witnesses = "entry=f16_f16_f16_f16_16x8x16,seed=seed0 seed=respelled6336",
     .slow = true,
     .slowest = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_generated
