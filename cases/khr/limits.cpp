// Faults that show only when the device is full, or only now and then.

#include <bit>
#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/usual_entry.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_limits {
namespace {

// A prime, so that no power of two leads back to the same data.
constexpr uint32_t tiles = 7;

// Result i is `of(i)`, which repeats after `period`.
template <class Of>
std::vector<Expected> repeating(uint32_t count, uint32_t period, Of of) {
  std::vector<Expected> results;
  results.reserve(count);
  for (uint32_t i = 0; i < count; ++i) results.push_back(i < period ? of(i) : results[i - period]);
  return results;
}

std::vector<Entry> chainable_at(const Capabilities& device, Scope scope, uint32_t steps) {
  std::vector<Entry> entries =
      chainable(scope == Scope::subgroup ? distinct_entries(device) : distinct_flexible_entries(device), steps);
  std::erase_if(entries, [&](const Entry& entry) { return entry.scope != scope || bytes_of(entry.c) > 4; });
  return entries;
}

FeatureSet features_at(Scope scope) {
  return scope == Scope::subgroup ? FeatureSet{} : FeatureSet{Feature::nv2_flexible_dimensions};
}

constexpr uint32_t most_turns = 15;
constexpr uint32_t most_instances = 4096;
constexpr uint32_t most_result_elements = 1U << 20U;
const Cap instance_cap{
    "*.uneven",
    "A dispatch has at most {} scope instances and {} results, and on a software device a sixteenth of that.",
    {most_instances, most_result_elements},
    "Vulkan does not say how many fill a device, and each result is judged."};

Dispatch uneven_dispatch(const Entry& entry, uint32_t instances, uint32_t subgroups, Random& random) {
  const ChainOperands operands(entry, tiles, most_turns, random);
  const auto sum = [&](uint32_t self) {
    std::vector<Term> terms;
    terms.reserve(most_turns);
    for (uint32_t turn = 0; turn < self * 7 % (most_turns + 1); ++turn)
      terms.push_back({(self + turn) % tiles, turn % tiles});
    return operands.sum(self % tiles, terms);
  };
  return {.buffers = operands.buffers_with(repeating(instances, tiles * (most_turns + 1), sum)),
          .workgroups = {instances / subgroups, 1, 1}};
}

template <Scope scope>
void enumerate_uneven(const Capabilities& device, Cases& cases) {
  for (const auto& [entry, tier] : usual_and_others(cases, "uneven", chainable_at(device, scope, most_turns), 2)) {
    const uint32_t instances =
        std::bit_floor(std::min(most_instances, most_result_elements / entry.c_type().elements())) /
        (device.identity.is_software() ? 16 : 1);
    for (const uint32_t subgroups : {1U, 4U}) {
      if (subgroups > (scope == Scope::subgroup ? max_subgroups(device) : 1)) continue;
      Pipeline pipeline = scope == Scope::subgroup ? compute_pipeline(device, "khr/limits/uneven.comp", subgroups)
                                                   : entry_pipeline(device, "khr/limits/uneven.comp", entry);
      define_entry(pipeline.define("TILES", tiles).define("MOST_TURNS", most_turns).require(features_at(scope)), entry);
      cases.add(
          {{"entry", entry},
           {"instances", numbered("instances", instances)},
           {"together", numbered("together", subgroups)}},
          pipeline, [=, shape = entry](Random& random) { return uneven_dispatch(shape, instances, subgroups, random); },
          subgroups == 1 ? tier : Tier::full);
    }
  }
}

// A fault of one staging in fifty escapes so many with a chance of 3 in 100,000.
constexpr uint32_t restaging_turns = 32;
constexpr uint32_t restaging_workgroups = 16;

Dispatch restaged_dispatch(const Entry& entry, uint32_t workgroups, uint32_t subgroups, Random& random) {
  const ChainOperands operands(entry, tiles, restaging_turns, random);
  const auto sum = [&](uint32_t self) {
    std::vector<Term> terms;
    terms.reserve(restaging_turns);
    for (uint32_t turn = 0; turn < restaging_turns; ++turn)
      terms.push_back({((self / subgroups) + turn) % tiles, self % subgroups});
    return operands.sum(self % subgroups, terms);
  };
  return {.buffers = operands.buffers_with(repeating(workgroups * subgroups, tiles * subgroups, sum)),
          .workgroups = {workgroups, 1, 1}};
}

void add_restaged(const Capabilities& device, const Cases& cases, const std::map<std::string, std::string>& form) {
  const uint32_t subgroups = std::min(4U, max_subgroups(device));
  for (const auto& [entry, tier] :
       usual_and_others(cases, "restaged", chainable_at(device, Scope::subgroup, restaging_turns), 2)) {
    if (plain_placement(entry.a_type()).stride != line_bytes(entry.a_type(), Layout::row_major) ||
        2 * entry.a_type().bytes() > shared_memory_for(device, Scope::subgroup))
      continue;
    Pipeline pipeline = compute_pipeline(device, "khr/limits/restaged.comp", subgroups);
    define_entry(pipeline.define("TILES", tiles).define("TURNS", restaging_turns), entry);
    pipeline.defines.insert(form.begin(), form.end());
    // With many workgroups, a GPU's subgroups also wait for their turn.
    for (const uint32_t workgroups : {restaging_workgroups, 32 * restaging_workgroups}) {
      const bool is_many = workgroups > restaging_workgroups;
      if (is_many && !sampled(cases, tier == Tier::quick && !device.identity.is_software())) continue;
      cases.add(
          {{"entry", entry},
           {"subgroups", numbered("subgroups", subgroups)},
           {"workgroups", numbered("workgroups", workgroups)}},
          pipeline,
          [=, shape = entry](Random& random) { return restaged_dispatch(shape, workgroups, subgroups, random); },
          is_many ? Tier::full : tier);
    }
  }
}

void enumerate_restaged(const Capabilities& device, Cases& cases) {
  add_restaged(device, cases.with({{"form", "two_barriers"}}), {});
  add_restaged(device, cases.with({{"form", "double_buffered"}}), {{"DOUBLE_BUFFERED", ""}});
}

void enumerate_split(const Capabilities& device, Cases& cases) {
  add_restaged(device, cases.with({{"form", "around_multiply"}}), {{"SPLIT", "1"}});
  add_restaged(device, cases.with({{"form", "around_load_too"}}), {{"SPLIT", "2"}});
}

Dispatch all_shared_dispatch(const Entry& entry, uint32_t slots, Random& random) {
  constexpr uint32_t workgroups = 3;
  const ChainOperands operands(entry, tiles, 1, random);
  const std::vector<Expected> products = repeating(tiles, tiles, [&](uint32_t i) { return operands.sum(0, {{i, 0}}); });
  const auto product = [&](uint32_t i) { return products[((i / slots) + (i % slots)) % tiles]; };
  return {.buffers = operands.buffers_with(repeating(workgroups * slots, workgroups * slots, product)),
          .workgroups = {workgroups, 1, 1}};
}

template <Scope scope>
void enumerate_all_shared(const Capabilities& device, Cases& cases) {
  const uint32_t bytes = shared_memory_for(device, scope) / 16 * 16;
  for (const auto& [entry, tier] : usual_and_others(cases, "all_shared", chainable_at(device, scope, 1), 4)) {
    const auto slots = static_cast<uint32_t>(bytes / plain_placement(entry.a_type(), 1).offset);
    if (slots == 0) continue;
    const Pipeline pipeline = entry_pipeline(device, "khr/limits/all_shared.comp", entry)
                                  .define("ELEMENTS", bytes / bytes_of(entry.a))
                                  .require(features_at(scope))
                                  .define("SLOTS", slots)
                                  .define("TILES", tiles);
    cases.add(
        {{"entry", entry}, {"bytes", numbered("bytes", bytes)}}, pipeline,
        [=, shape = entry](Random& random) { return all_shared_dispatch(shape, slots, random); }, tier);
  }
}

constexpr FeatureSet workgroup_scope{Feature::cooperative_matrix, Feature::nv2_workgroup_scope,
                                     Feature::nv2_flexible_dimensions};
constexpr std::string_view uneven_rules = "khr.program.control_flow khr.mul_add.float_bounds[entry!=s*|u*]";
constexpr std::string_view shared_rules = "khr.memory.all_shared khr.mul_add.float_bounds[entry!=s*|u*]";

const Family uneven{"khr.uneven", {.rule = uneven_rules, .slow = true}, enumerate_uneven<Scope::subgroup>};
const Family uneven_workgroups{
    "nv2.uneven", {.rule = uneven_rules, .needs = workgroup_scope, .slow = true}, enumerate_uneven<Scope::workgroup>};
const Family all_shared{"khr.all_shared", {.rule = shared_rules}, enumerate_all_shared<Scope::subgroup>};
const Family all_unreserved{
    "nv2.all_shared", {.rule = shared_rules, .needs = workgroup_scope}, enumerate_all_shared<Scope::workgroup>};
const Family restaged{
    "khr.restaged", {.rule = "khr.memory.barrier khr.mul_add.float_bounds[entry!=s*|u*]"}, enumerate_restaged};
const Family split{"khr.split_barrier",
                   {.rule = "split_barrier.order khr.mul_add.float_bounds[entry!=s*|u*]",
                    .needs = {Feature::cooperative_matrix, Feature::split_barrier}},
                   enumerate_split};

}  // namespace
}  // namespace coopcheck::khr_limits
