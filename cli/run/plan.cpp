#include "cli/run/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/run/failed_cases.hpp"
#include "framework/model/citation.hpp"
#include "framework/os/phases.hpp"
#include "framework/runner/layer_faults.hpp"
#include "framework/select/shard.hpp"

namespace coopcheck {
namespace {

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

std::string hash_of_names(const std::vector<Case>& cases) {
  std::string names;
  for (const Case& test : cases) names.append(test.name).push_back('\n');
  return hash_of(names);
}

std::string hash_of_lists(const Plan& plan, const Baseline& baseline, const std::vector<Expectation>& expectations) {
  std::string text = fmt::format("{}{}{}", baseline.lines, plan.skips.lines(), plan.flakes.lines());
  for (const Expectation& each : expectations) text += each.device + capabilities_to_json(each.content.advertised);
  return hash_of(plan.accepts_known_faults ? text + "known faults" : text);
}

void note_unknown_names(const Baseline& baseline, const std::vector<std::string>& names,
                        std::vector<std::string>& notes) {
  constexpr size_t most_named = 10;
  std::map<size_t, std::string> by_line;
  for (const std::string& name : names) {
    if (names_a_case({.name = name})) by_line[baseline.cases.at(name).line + 1] = name;
  }
  size_t named = 0;
  for (const auto& [line, name] : by_line) {
    if (++named > most_named) break;
    add_distinct(notes, fmt::format("{}:{}: {} matches no case of the full tier", baseline.file, line, name));
  }
  if (named <= most_named) return;
  add_distinct(notes, fmt::format("{}: {} more names match no case", baseline.file, by_line.size() - most_named));
}

std::vector<Case> selected_cases(const Target& target, Plan& plan) {
  if (target.listing_crash) return {};
  const Baseline& baseline = plan.baselines.at(target.slug);
  ListedNames listed;
  for (const auto& [name, line] : baseline.cases) listed.emplace(name, line.known != Known::does_not_run);
  std::vector<std::string> unknown;
  std::vector<Case> cases = plan.selection.cases_for(target.capabilities, listed, unknown);
  note_unknown_names(baseline, unknown, plan.notes);
  return cases;
}

// A family may run on a device and yet have no case of a rule, as when the device lacks one rounding mode. Only a
// whole tier is worth the search: it leaves few rules unchecked.
RuleList rules_within_reach(const Capabilities& device, const std::vector<Case>& selected, const RunOptions& options) {
  RuleList list = rule_list_for(device);
  if (!options.filters.empty() || !options.caselist.empty() || !options.rerun_failed.empty()) return list;
  std::set<const Rule*> checked;
  for (const Case& test : selected) {
    if (test.unsupported.empty()) std::ranges::copy(rules_of(test), std::inserter(checked, checked.end()));
  }
  for (RuleList::Row& row : list.rules) {
    const Rule* const rule = rule_named(row.id);
    if (checked.contains(rule)) continue;
    bool is_supported = false;  // Otherwise the families' own results say what the device lacks.
    bool has_case = false;
    for (const std::string& family : row.families) {
      for (const Case& test : family_named(family)->cases(device)) {
        is_supported = is_supported || test.unsupported.empty();
        has_case = has_case || (test.unsupported.empty() && std::ranges::count(rules_of(test), rule) > 0);
      }
    }
    if (is_supported && !has_case) row.untested = "No case of it fits the device's limits and modes.";
  }
  return list;
}

}  // namespace

std::optional<Verdict> Plan::verdict_without_running(const Target& target, const Case& test) const {
  if (const auto place = skips.find(test.name))
    return Verdict{.status = Status::skipped, .message = "skipped by " + *place};
  if (!test.unsupported.empty()) return unsupported_verdict(test.unsupported);
  if (const auto why = hidden_by_layer(target.layer_version, test))
    return Verdict{.status = Status::skipped, .message = *why};
  return std::nullopt;
}

bool Plan::expects(const std::string& slug, const Case& test, FailureKind kind) const {
  Result result{slug, test.name, failure(kind, "")};
  apply_lists(result);
  return result.expected;
}

void Plan::apply_lists(Result& result) const {
  const bool judged = result.verdict.status == Status::pass || result.verdict.status == Status::fail;
  if (const auto flake = judged ? flakes.find(result.name) : std::nullopt) {
    apply_flake(*flake, result);
  } else {
    apply_baseline(baselines.at(result.device), result);
  }
  result.known_fault = known_faults.at(result.device).behind(result);
  if (accepts_known_faults && !result.known_fault.title.empty()) result.expected = true;
}

Plan plan_run(const RunOptions& options, const std::vector<Target>& targets) {
  const PhaseTimer timer(Phase::enumerate);
  const std::vector<Expectation> expectations = chosen_expectations(options);
  Plan plan{.skips = PatternList(options.skips),
            .flakes = PatternList(options.flakes),
            .baselines = chosen_baselines(options, targets),
            .accepts_known_faults = options.accept_known_faults,
            .findings = unmet_expectations(expectations, targets),
            .selection = {options.tier, options.filters, options.caselist}};
  const FailedCases earlier = options.rerun_failed.empty() ? FailedCases{} : failed_cases_in(options.rerun_failed);
  if (!earlier.names.empty()) plan.selection.take_only(earlier.names, earlier.file);
  if (options.throughput) plan.selection.add_throughput();
  for (const PatternList* list : {&plan.skips, &plan.flakes}) {
    for (const std::string& note : list->notes()) add_distinct(plan.notes, note);
  }
  for (const Target& target : targets) {
    plan.known_faults.emplace(target.slug, target.capabilities.identity);
    for (const std::string& note : plan.baselines.at(target.slug).notes) add_distinct(plan.notes, note);
    if (const auto note = note_on_layer(target.layer_version)) add_distinct(plan.notes, *note);
    if (const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure) {
      plan.findings.push_back({target.slug, "run.listing", *failed, false});
    }
    std::vector<Case> cases = selected_cases(target, plan);
    // A device that was not in the earlier run gets the failures of all.
    if (const auto own = earlier.by_device.find(target.slug); own != earlier.by_device.end()) {
      std::erase_if(cases,
                    [&](const Case& x) { return earlier.names.contains(x.name) && !own->second.contains(x.name); });
    }
    const std::string plan_hash = hash_of_names(cases);
    RuleList rules = rules_within_reach(target.capabilities, cases, options);
    cases = cases_of_shard(std::move(cases), options.shard);
    for (const Case& test : cases) {
      if (const auto why = hidden_by_layer(target.layer_version, test))
        add_distinct(plan.notes, *why + ", so its cases are skipped");
    }
    const auto has_pipeline = [](const Batch& batch) { return batch.front()->pipeline != nullptr; };
    RunDevice record{.slug = target.slug,
                     .selector = target.selector,
                     .capabilities = target.capabilities,
                     .planned_cases = cases.size(),
                     .planned_pipelines = static_cast<uint64_t>(std::ranges::count_if(batches_of(cases), has_pipeline)),
                     .plan_hash = plan_hash,
                     .lists_hash = hash_of_lists(plan, plan.baselines.at(target.slug), expectations),
                     .rule_list = std::move(rules)};
    plan.devices.push_back({target, std::move(cases), std::move(record)});
  }
  return plan;
}

}  // namespace coopcheck
