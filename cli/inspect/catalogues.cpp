// The lists that the manual would otherwise have to repeat.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/inspect/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/model/citation.hpp"
#include "framework/model/errors.hpp"
#include "framework/select/selection.hpp"
#include "reference/driver/engine/behaviour.hpp"

namespace coopcheck {
namespace {

void print_family(const Family& family, const std::vector<Case>& cases) {
  constexpr size_t most_values = 6;
  std::map<std::string, std::vector<std::string>> values;
  std::vector<std::string> keys;
  std::vector<std::string_view> rules;
  const Case* example = nullptr;
  for (const Case& test : cases) {
    if (test.family != &family) continue;
    example = example == nullptr ? &test : example;
    for (const auto& [key, text] : test.params) {
      add_distinct(keys, key);
      if (values[key].size() <= most_values) add_distinct(values[key], text);
    }
  }
  if (example == nullptr) return;
  for (const Citation& citation : citations_of(family)) add_distinct(rules, citation.id);
  fmt::print("{}\n  rules: {}\n", family.name, fmt::join(rules, " "));
  fmt::print("  {}\n",
             example->unsupported.empty() ? "example: " + example->name : "unsupported: " + example->unsupported);
  for (const std::string& key : keys) {
    if (values[key].size() > most_values) values[key].back() = "...";
    fmt::print("  {}: {}\n", key, fmt::join(values[key], " "));
  }
}

}  // namespace

int families_command(const RunOptions& options) {
  Selection selection(options.tier, options.filters, options.caselist);
  if (options.throughput) selection.add_throughput();
  std::vector<Case> cases;
  for (const Target& target : chosen_targets(options)) {
    if (target.listing_crash) throw UsageError(target.slug + " crashed while it was being listed");
    std::ranges::move(selection.cases_for(target.capabilities), std::back_inserter(cases));
  }
  selection.require_matches();
  // One device may have a family that another lacks.
  std::ranges::stable_partition(cases, [](const Case& test) { return test.unsupported.empty(); });
  for (const Family* family : all_families()) print_family(*family, cases);
  return exit_code::success;
}

int behaviours_command(bool of_faults) {
  for (const driver::Trait& trait : of_faults ? driver::all_faults() : driver::all_variations())
    fmt::print("{}\t{}\n", trait.name, trait.description);
  return exit_code::success;
}

}  // namespace coopcheck
