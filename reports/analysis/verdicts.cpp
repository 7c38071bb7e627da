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

// The extension that the family needs, or else, for a shader's failure, that of a rule beyond the base.
std::string_view extension_of(const Result& result, const RuleList& list, const ExtensionsByRule& by_rule) {
  const auto is_further = [&](std::string_view extension) {
    return extension != base_extension && std::ranges::count(list.extensions, extension) > 0;
  };
  for (const Feature feature : result.needs.list()) {
    if (is_further(info_of(feature).extension)) return info_of(feature).extension;
  }
  for (const std::string& id : result.rules) {
    if (has_failed(result) && has_shader(result) && by_rule.contains(id) && is_further(by_rule.at(id)))
      return by_rule.at(id);
  }
  return base_extension;
}

void add_result(Verdicts& verdicts, const Result& result, const RuleList& list, const ExtensionsByRule& by_rule) {
  std::vector extensions{extension_of(result, list, by_rule)};
  std::vector<std::string_view> rules(result.rules.begin(), result.rules.end());
  std::erase_if(rules, [&](std::string_view id) { return !by_rule.contains(id); });
  if (!has_failed(result)) {
    for (const std::string_view id : rules) add_distinct(extensions, by_rule.at(id));
  } else if (!rules.empty()) {
    const auto own = std::ranges::find(rules, extensions.front(), [&](std::string_view id) { return by_rule.at(id); });
    rules = {own == rules.end() ? rules.front() : *own};
  }
  for (const std::string_view id : rules) verdicts.rules[id].push_back(&result);
  for (ExtensionVerdict& verdict : verdicts.extensions) {
    if (std::ranges::count(extensions, verdict.extension) > 0) verdict.tally.add(result);
  }
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr auto names = std::to_array<std::string_view>(
      {"not advertised", "not tested", "compiled only", "no failure", "known failures", "new failures"});
  return names.at(static_cast<size_t>(standing));
}

std::string details_of(const ExtensionVerdict& verdict) {
  const Tally& tally = verdict.tally;
  std::vector<std::string> parts;
  if (tally.failed > 0) parts.push_back(fmt::format("{} new", tally.failed));
  if (tally.known_failures > 0) parts.push_back(fmt::format("{} known", tally.known_failures));
  if (tally.disputed > 0) parts.push_back(fmt::format("{} disputed", tally.disputed));
  if (tally.failures() > 0 && tally.compiled > 0) parts.emplace_back("compiled only");
  if (verdict.rules_that_apply > 0)
    parts.push_back(fmt::format("{} of {} rules checked", verdict.rules_checked, verdict.rules_that_apply));
  return fmt::to_string(fmt::join(parts, ", "));
}

Verdicts verdicts_of(const DeviceResults& part) {
  if (part.device == nullptr) return {};
  const RuleList& list = part.device->rule_list;
  Verdicts verdicts;
  for (const std::string& extension : list.extensions) verdicts.extensions.push_back({extension});
  ExtensionsByRule by_rule;
  for (const RuleList::Row& rule : list.rules) by_rule[rule.id] = rule.extension;
  for (const Result* result : part.results) {
    if (has_failed(*result) || has_succeeded(*result) || result->verdict.status == Status::disputed)
      add_result(verdicts, *result, list, by_rule);
  }
  for (const auto& [id, extension] : by_rule) {
    const Tally tally = tally_of(verdicts.rules[id]);
    const auto verdict = std::ranges::find(verdicts.extensions, extension, &ExtensionVerdict::extension);
    if (verdict == verdicts.extensions.end()) continue;
    ++verdict->rules_that_apply;
    if (tally.passed + tally.failures() > 0) ++verdict->rules_checked;
  }
  for (ExtensionVerdict& verdict : verdicts.extensions)
    verdict.standing = standing_of(verdict.tally, part.device->capabilities.has_extension(verdict.extension));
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
