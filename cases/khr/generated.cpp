#include <future>

#include "cases/generated/contents.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/named_program.hpp"
#include "cases/generated/recipe.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck::khr_generated {
namespace {

using generator::Kind;

// The programs that the tiers are drawn from: so many of each of a kind's sizes. The entries take turns, so that a
// device with many takes no longer.
struct Share {
  Kind kind;
  uint32_t hardware;
  uint32_t software;
  uint32_t quick_seeds;  // A GPU's quick tier looks at only so many, to start sooner.
};
constexpr std::array shares{Share{Kind::plain, 200, 200, 3},  Share{Kind::shaped, 90, 12, 12},
                            Share{Kind::staged, 110, 15, 12}, Share{Kind::respelled, 40, 10, 12},
                            Share{Kind::wide, 40, 4, 3},      Share{Kind::array, 8, 3, 1},
                            Share{Kind::chain, 6, 2, 1}};

// What `fuzz` has found, and no other case shows: a crash of NVIDIA's compiler, and a hang of NVK's.
constexpr std::array found_programs{
    "khr.generated/f16_f16_f16_f16_16x16x16/respelled6336/20500300121710602/3014b575",
    "khr.generated/s8_s8_s32_s32_16x16x32/seed1002082/241110103241000021330000000001010020440f/76c9f66c"};

// Beyond these, a program takes too long to compile for the quick tier.
constexpr uint32_t longest_quick_chain = 16;
constexpr double heaviest_for_software = 3.4;

struct Seed {
  Entry entry;
  uint64_t number = 0;
  generator::Recipe recipe;
};

std::vector<Seed> seeds_of(const Capabilities& device, const Share& share) {
  const uint32_t count = device.identity.is_software() ? share.software : share.hardware;
  std::vector<Seed> seeds;
  for (const uint32_t size : generator::sizes_for(device, share.kind)) {
    const generator::Recipe recipe{share.kind, size};
    std::vector<Entry> suited = generator::usable_entries(device, share.kind);
    std::erase_if(suited, [&](const Entry& entry) { return !suits(recipe, entry); });
    if (suited.empty()) continue;
    Random(prefix_of(recipe), 0).shuffle(suited);
    // Each entry has all of the plain seeds.
    const size_t each = share.kind == Kind::plain ? suited.size() : 1;
    for (uint64_t i = 0; i < round_up(count, each); ++i) seeds.push_back({suited[i % suited.size()], i / each, recipe});
  }
  return seeds;
}

// The tiers count a program's recipe and constructs as they count another case's parameters.
Case offer_of(const Capabilities& device, const generator::NamedProgram& named) {
  const generator::Contents contents = contents_of(named.program);
  Case test = generator::case_of(device, named);
  test.weight = (contents.statements + contents.multiplies) / 6.0;
  test.shows = {{"entry", named.entry}, {"recipe", prefix_of(named.program.recipe)}};
  for (const std::string_view construct : contents.constructs) test.shows.emplace_back("construct", construct);
  // Pairs of constructs do not tell how NV2's functions are nested, so the full tier takes each program that may nest
  // one.
  const auto has = [&](std::string_view construct) { return contents.constructs.contains(construct); };
  if ((has("per-element operation") || has("reduction")) && has("loop") && (has("if") || has("switch")))
    test.shows.emplace_back("program", test.name);
  return test;
}

std::vector<Case> offers_of(const Capabilities& device, const Share& share, Tier asked) {
  const bool is_software = device.identity.is_software();
  std::vector<Case> offers;
  for (const auto& [entry, seed, recipe] : seeds_of(device, share)) {
    const bool is_long = recipe.kind == Kind::chain && recipe.size > longest_quick_chain;
    const Tier tier = is_software || (seed < share.quick_seeds && !is_long) ? Tier::quick : Tier::full;
    if (tier > asked) continue;
    const generator::NamedProgram named = generator::program_from_seed(device, entry, seed, recipe);
    if (share.kind == Kind::plain && !is_sound(named.program, device)) continue;
    Case& offer = offers.emplace_back(offer_of(device, named));
    offer.tier = is_software && offer.weight > heaviest_for_software ? Tier::full : tier;
  }
  return offers;
}

void enumerate(const Capabilities& device, Cases& cases) {
  const auto add = [&](const Case& test) {
    cases.weighing(test.weight, test.shows).add(test.params, *test.pipeline, test.prepare, test.tier);
  };
  const auto add_named = [&](std::string_view name) {
    if (const auto named = generator::program_named(device, name)) add(generator::case_of(device, *named));
  };
  // Seeds and edits have no end, so no loop could come upon a name.
  if (cases.sought() != nullptr) {
    std::ranges::for_each(Names(*cases.sought()), add_named);
    return;
  }
  // This family takes the longest to list, and a run waits for that.
  std::vector<std::future<std::vector<Case>>> parts;
  parts.reserve(shares.size());
  for (const Share& share : shares)
    parts.push_back(std::async(std::launch::async, [&] { return offers_of(device, share, cases.asked()); }));
  for (const char* name : found_programs) add_named(name);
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
     .quick_ignores = "program",
     // In the first, NVIDIA's stores go astray. Only the found programs have edits.
     .witnesses = "entry=f16_f16_f16_f16_16x8x16,seed=seed0 edits=*",
     .slow = true,
     .slowest = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_generated
