#include "reports/analysis/verdicts.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace coopcheck {
namespace {

constexpr std::string_view base_extension = "VK_KHR_cooperative_matrix";

Standing standing_of(const Tally& tally, bool is_advertised) {
  if (tally.failed > 0) return Standing::new_failures;
  if (tally.known_failures > 0) return Standing::known_failures;
  if (tally.compiled > 0) return Standing::compiled_only;
  if (!is_advertised) return Standing::not_advertised;
  return tally.passed > 0 ? Standing::no_failure : Standing::not_tested;
}

using ExtensionsByRule = std::map<std::string_view, std::string_view>;

// The extension that the family needs, or else, for a failure, that of a rule beyond the base.
std::string_view extension_of(const Result& result, const RuleList& list, const ExtensionsByRule& by_rule) {
  const auto is_further = [&](std::string_view extension) {
    return extension != base_extension && std::ranges::count(list.extensions, extension) > 0;
  };
  for (const Feature feature : result.needs.list()) {
    if (is_further(info_of(feature).extension)) return info_of(feature).extension;
  }
  for (const std::string& id : result.rules) {
    if (has_failed(result) && by_rule.contains(id) && is_further(by_rule.at(id))) return by_rule.at(id);
  }
  return base_extension;
}

void add_result(Verdicts& verdicts, const Result& result, const RuleList& list, const ExtensionsByRule& by_rule) {
  std::vector extensions{extension_of(result, list, by_rule)};
  std::vector<std::string_view> rules(result.rules.begin(), result.rules.end());
  std::erase_if(rules, [&](std::string_view id) { return !by_rule.contains(id); });
  if (!has_failed(result)) {
    for (const std::string_view id : rules) add_distinct(extensions, by_rule.at(id));
  } else {
    verdicts.blamed[&result] = extensions.front();
    std::erase_if(rules, [&](std::string_view id) { return by_rule.at(id) != extensions.front(); });
    rules.resize(std::min<size_t>(rules.size(), 1));
  }
  for (const std::string_view id : rules) verdicts.rules[id].results.push_back(&result);
  for (ExtensionVerdict& verdict : verdicts.extensions) {
    if (std::ranges::count(extensions, verdict.extension) > 0) verdict.tally.add(result);
  }
}

void explain_unchecked(RuleVerdict& verdict, const RuleList::Row& rule, const DeviceResults& part) {
  std::vector<std::string> lacks;
  std::vector<std::string> selected;
  size_t unsupported = 0;
  for (const std::string& family : rule.families) {
    const auto results = results_of(part, family);
    if (results.empty()) continue;
    if (tally_of(results).unsupported < results.size()) {
      selected.push_back(family);
    } else {
      ++unsupported;
      add_distinct(lacks, results.front()->verdict.message);
    }
  }
  // A rule that has families, and yet is untested, is so on this device only.
  verdict.applies = rule.families.empty() || (rule.untested.empty() && unsupported < rule.families.size());
  if (!rule.untested.empty()) {
    verdict.reason = (verdict.applies ? "No case tests it. " : "") + rule.untested;
  } else if (!verdict.applies) {
    verdict.reason = fmt::format("No case can run, as {}.", fmt::join(lacks, ", and "));
  } else if (!verdict.results.empty()) {
    verdict.reason = "No case of it gave a result that counts.";
  } else if (selected.empty()) {
    verdict.reason = "This run selected no case of it.";
  } else {
    verdict.reason = fmt::format("No case of {} checked it in this run.", fmt::join(selected, " or "));
  }
}

// Settles what the rules and the features say of an extension, so that its verdict agrees with their rows.
void conclude(ExtensionVerdict& verdict, const Verdicts& verdicts, const RunDevice& device, const Evidence& evidence) {
  for (const RuleList::Row& rule : device.rule_list.rules) {
    const RuleVerdict& checked = verdicts.rules.at(rule.id);
    if (rule.extension != verdict.extension || !checked.applies) continue;
    ++verdict.rules_that_apply;
    if (checked.reason.empty()) ++verdict.rules_checked;
  }
  bool has_feature = false;
  for (const FeatureInfo& info : all_features()) {
    if (!is_matrix_feature(info) || info.extension != verdict.extension) continue;
    const auto found = evidence.features.find(describe(info.feature));
    has_feature = has_feature || found != evidence.features.end();
    verdict.lacks_features = !has_feature;
    if (found == evidence.features.end()) continue;
    const Tally tally = tally_of(found->second);
    verdict.tally.passed = std::max(verdict.tally.passed, tally.passed);
    verdict.tally.compiled = std::max(verdict.tally.compiled, tally.compiled);
  }
  verdict.standing = standing_of(verdict.tally, has_feature || device.capabilities.has_extension(verdict.extension));
  const bool is_out_of_reach = !has_feature && verdict.rules_that_apply == 0 && !device.rule_list.rules.empty();
  if (verdict.standing == Standing::not_tested && is_out_of_reach) verdict.standing = Standing::does_not_apply;
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr auto names =
      std::to_array<std::string_view>({"not advertised", "does not apply", "not tested", "compiled only", "no failure",
                                       "known failures", "new failures"});
  return names.at(static_cast<size_t>(standing));
}

std::string details_of(const ExtensionVerdict& verdict) {
  const Tally& tally = verdict.tally;
  std::vector<std::string> parts;
  if (tally.failed > 0) parts.push_back(fmt::format("{} new", tally.failed));
  if (tally.known_failures > 0) parts.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.disputed > 0) parts.push_back(fmt::format("{} disputed", tally.disputed));
  if (tally.failures() > 0 && tally.compiled > 0) parts.emplace_back("compiled only");
  if (verdict.lacks_features && verdict.standing != Standing::not_advertised)
    parts.emplace_back("no feature advertised");
  if (verdict.rules_that_apply > 0)
    parts.push_back(fmt::format("{} of {} rules checked", verdict.rules_checked, verdict.rules_that_apply));
  return fmt::to_string(fmt::join(parts, ", "));
}

Verdicts verdicts_of(const DeviceResults& part, const Evidence& evidence) {
  if (part.device == nullptr) return {};
  const RuleList& list = part.device->rule_list;
  Verdicts verdicts;
  std::vector<std::string_view> extensions(list.extensions.begin(), list.extensions.end());
  for (const FeatureInfo& info : all_features()) {
    if (is_matrix_feature(info)) add_distinct(extensions, info.extension);
  }
  for (const RuleList::Row& rule : list.rules) add_distinct(extensions, std::string_view(rule.extension));
  for (const std::string_view extension : extensions) verdicts.extensions.push_back({extension});
  ExtensionsByRule by_rule;
  for (const RuleList::Row& rule : list.rules) by_rule[rule.id] = rule.extension;
  for (const Result* result : part.results) {
    if (has_failed(*result) || has_succeeded(*result) || result->verdict.status == Status::disputed)
      add_result(verdicts, *result, list, by_rule);
  }
  for (const RuleList::Row& rule : list.rules) {
    RuleVerdict& verdict = verdicts.rules[rule.id];
    if (const Tally tally = tally_of(verdict.results); tally.passed + tally.failures() == 0)
      explain_unchecked(verdict, rule, part);
  }
  for (ExtensionVerdict& verdict : verdicts.extensions) conclude(verdict, verdicts, *part.device, evidence);
  return verdicts;
}

std::string scope_of(const RunOptions& options) {
  std::string text = fmt::format("{} tier", name_of(options.tier));
  if (!options.caselist.empty()) text = "a list of cases";
  if (!options.rerun_failed.empty()) text = "earlier failures";
  if (!options.filters.empty()) text += ", filtered";
  if (options.shard.count > 1) text += fmt::format(", shard {} of {}", options.shard.index, options.shard.count);
  if (options.compile_only) text += ", compile only";
  return text;
}

}  // namespace coopcheck
