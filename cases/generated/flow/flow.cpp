#include "cases/generated/flow/flow.hpp"

#include <algorithm>

#include <utility>
#include "cases/generated/contents.hpp"
#include "cases/generated/flow/operations.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/program_case.hpp"
#include "cases/support/pipelines.hpp"
#include "cases/support/sampler.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::generator {
namespace {

// The pairs of entries in the sample. Those of NV2 are its floats at either scope: with integers, its matrices are
// large.
constexpr uint32_t most_pairs = 5;
constexpr uint32_t fewest_pairs = 2;
const Cap pair_cap{"khr.flow|nv2.flow",
                   "The full tier has {} pairs of entries, but {} for NV2 and on a software device.",
                   {most_pairs, fewest_pairs},
                   "A case holds dozens of operations, and is slow to compile."};

struct FlowSpelling {
  std::string_view name;
  std::set<Rewrite> rewrites;
};

const std::vector<FlowSpelling>& flow_spellings() {
  using enum Rewrite;
  static const std::vector<FlowSpelling> all{{"nested", {nested}},
                                             {"null", {null, composite, nested, ssa}},
                                             {"detours", {detours, nested}},
                                             {"undefined", {undefined, nested, ssa}},
                                             {"plain", {}}};
  return all;
}

// An entry, and the one that its conversions lead to.
struct EntryPair {
  Entry entry;
  Entry partner;
  bool in_sample = false;
};

enum class Numbers : uint8_t { floats, signed_integers, unsigned_integers };

Numbers numbers_of(const Entry& entry) {
  if (is_float(entry.c)) return Numbers::floats;
  return is_signed_integer(entry.c) ? Numbers::signed_integers : Numbers::unsigned_integers;
}

auto class_of(const EntryPair& x) { return std::tuple(numbers_of(x.entry), numbers_of(x.partner), x.entry.scope); }

// The sample has the best pair of each class, and floats of subgroup scope come first. A change of use needs one
// component type throughout, and without that a wide accumulator leaves more pairs judgeable.
std::vector<EntryPair> entry_pairs(const std::vector<Entry>& entries, bool changes_use) {
  std::vector<EntryPair> pairs;
  for (const Entry& entry : entries) {
    if (!has_arithmetic(entry.a) || !has_arithmetic(entry.b) || !has_arithmetic(entry.c)) continue;
    for (const Entry& partner : entries) {
      const bool is_alike = partner.m == entry.m && partner.n == entry.n && partner.invocations == entry.invocations;
      if (is_alike) pairs.push_back({entry, partner});
    }
  }
  const auto rank = [&](const EntryPair& x) {
    const bool suits = changes_use ? x.entry.a == x.entry.c : bytes_of(x.entry.c) == 4;
    return std::tuple(numbers_of(x.entry), numbers_of(x.partner), x.entry.scope != Scope::subgroup, !suits,
                      x.entry.saturating, x.entry.c == x.partner.c,
                      x.entry.a == x.partner.a || x.entry.k != x.partner.k, x.entry.m != x.entry.n);
  };
  std::ranges::stable_sort(pairs, {}, rank);
  for (size_t i = 0; i < pairs.size(); ++i) {
    // Two integers of one sign have next to no conversions.
    const bool adds_little = i > 0 && pairs[i].entry.c == pairs[i].partner.c && is_integer(pairs[i].entry.c) &&
                             std::ranges::any_of(pairs, [&](const EntryPair& x) {
                               return x.entry == pairs[i].entry && x.partner.c != x.entry.c;
                             });
    pairs[i].in_sample = !adds_little && (i == 0 || class_of(pairs[i]) != class_of(pairs[i - 1]));
  }
  return pairs;
}

// The operations that one program pairs.
struct Subject {
  std::string name;
  std::vector<Operation> makers;
  std::vector<Operation> takers;
  bool is_common = false;
};

template <class Test>
std::vector<Operation> operations_where(Test test) {
  std::vector<Operation> found;
  std::ranges::copy_if(all_operations(), std::back_inserter(found), test);
  return found;
}

// So that every change of use and every transpose has its other type.
std::vector<Entry> squared(std::vector<Entry> entries) {
  uint32_t side = 0;
  for (const Entry& entry : entries) side = std::max({side, entry.m, entry.n, entry.k});
  for (Entry& entry : entries) entry.m = entry.n = entry.k = side;
  return entries;
}

void add_flow(const Capabilities& device, const Cases& cases, const EntryPair& pair, bool flexible,
              const Subject& subject, Respelling respelling) {
  const std::vector entries{pair.entry, pair.partner};
  Program program = paired(device, flexible ? squared(entries) : entries, subject.makers, subject.takers);
  if (subject.makers.size() == 1 && subject.makers[0].rewrite)
    respelling.rewrites.insert(subject.makers[0].rewrite.value_or(Rewrite{}));
  program.flexible = flexible;
  program.respelling = std::move(respelling);
  if (!stores_anything(program) || contents_of(program).shared_bytes > shared_memory_for(device, program.scope()))
    return;
  cases.add({}, pipeline_of(device, program, print(program)),
            [program](Random& random) { return dispatch_of(program, random); });
}

// The one that the sample gives subject `i` with pair number `turn`. The first pair has the quick tier, which leaves
// out the plain spelling, and for NV2 the detours, since they double its time.
const FlowSpelling& sampled_spelling(uint32_t i, uint32_t turn, bool is_nv2) {
  const std::vector<FlowSpelling>& all = flow_spellings();
  if (turn > 0) return all[(i + turn) % all.size()];
  const FlowSpelling& drawn = all[i % (all.size() - 1)];
  return is_nv2 && drawn.rewrites.contains(Rewrite::detours) ? all.front() : drawn;
}

Tier tier_of(const Capabilities& device, const Subject& subject, uint32_t turn, bool folds) {
  if (device.identity.is_software()) return turn == 0 && subject.makers[0].on_software ? Tier::quick : Tier::full;
  return subject.is_common && (turn == 0 || folds) ? Tier::quick : Tier::full;
}

// A subject's number is its seed, so that each instruction goes through all nests.
void add_flows(const Capabilities& device, const Cases& cases, const std::vector<Subject>& subjects, Kind kind,
               bool is_nv2) {
  const uint32_t pairs = device.identity.is_software() || is_nv2 ? fewest_pairs : most_pairs;
  uint32_t turn = 0;
  bool has_integers = false;
  for (const EntryPair& pair : entry_pairs(usable_entries(device, kind), is_nv2)) {
    if (!sampled(cases, pair.in_sample)) continue;
    const bool has_first_integers = is_integer(pair.entry.c) && !std::exchange(has_integers, true);
    for (uint32_t i = 0; i < subjects.size(); ++i) {
      const Subject& subject = subjects[i];
      if (subject.takers.empty()) continue;
      // A compiler folds filled matrices into their users, by other rules for integers than for floats.
      const bool folds = has_first_integers && subject.makers[0].op == Operator::fill;
      if (!sampled(cases, turn < pairs || folds)) continue;
      for (const FlowSpelling& spelling : flow_spellings()) {
        const Cases named = cases.with({{"entry", pair.entry},
                                        {"partner", pair.partner},
                                        {"operation", subject.name},
                                        {"spelling", spelling.name}},
                                       tier_of(device, subject, turn, folds));
        if (sampled(cases, &spelling == &sampled_spelling(i, turn, is_nv2)) && named.wanted())
          add_flow(device, named, pair, kind == Kind::wide, subject, {spelling.rewrites, i});
      }
    }
    ++turn;
  }
}

}  // namespace

void add_khr_flows(const Capabilities& device, const Cases& cases) {
  const std::vector takers = operations_where([](const Operation& x) { return x.needs == FeatureSet{} && x.takes(); });
  std::vector<Subject> subjects;
  for (const Operation& x : all_operations()) {
    if (x.needs == FeatureSet{} && x.makes()) subjects.push_back({std::string(x.name), {x}, takers, x.is_common});
  }
  add_flows(device, cases, subjects, Kind::plain, false);
}

void add_nv2_flows(const Capabilities& device, const Cases& cases) {
  const auto is_there = [&](const Operation& x) { return device.features.has_all(x.needs); };
  const std::vector makers = operations_where([&](const Operation& x) { return is_there(x) && x.makes(); });
  const std::vector takers = operations_where([&](const Operation& x) { return is_there(x) && x.takes(); });
  std::vector<Subject> subjects;
  const std::vector own = operations_where([](const Operation& x) { return x.needs != FeatureSet{}; });
  const std::vector<Operation> none;
  for (const Operation& x : own) {
    if (x.makes()) subjects.push_back({"from_" + std::string(x.name), {x}, is_there(x) ? takers : none, x.is_common});
  }
  for (const Operation& x : own) {
    if (x.takes())
      subjects.push_back({"to_" + std::string(x.name), makers, is_there(x) ? std::vector{x} : none, x.is_common});
  }
  add_flows(device, cases, subjects, usable_entries(device, Kind::wide).empty() ? Kind::plain : Kind::wide, true);
}

}  // namespace coopcheck::generator
