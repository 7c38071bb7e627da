#include "reports/analysis/verdicts.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "framework/model/citation.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view base_extension = "VK_KHR_cooperative_matrix";

// Those with a tested rule. One that only lends a type or an instruction is listed only if the device has it.
std::vector<ExtensionVerdict> extensions_for(const Capabilities& device) {
  std::vector<ExtensionVerdict> verdicts;
  for (const Rule& rule : all_rules()) {
    const bool is_listed =
        rule.extension.find("cooperative_matrix") != std::string_view::npos || device.has_extension(rule.extension);
    if (is_listed && rule.untested.empty() && (verdicts.empty() || verdicts.back().extension != rule.extension))
      verdicts.push_back({rule.extension});
  }
  return verdicts;
}

Standing standing_of(const Tally& tally, bool is_advertised) {
  if (tally.failed > 0) return Standing::new_failures;
  if (tally.known_failures > 0) return Standing::known_failures;
  if (tally.compiled > 0) return Standing::compiled_only;
  if (!is_advertised) return Standing::not_advertised;
  return tally.passed > 0 ? Standing::no_failure : Standing::not_tested;
}

class Judge {
 public:
  Judge(const Capabilities& device, bool has_rules) : device_(&device), verdicts_{extensions_for(device)} {
    for (const Rule& rule : all_rules()) {
      if (has_rules && applies_to(rule, device)) verdicts_.rules[&rule];
    }
  }

  void add_family(std::span<const Result* const> results) {
    const Family* const family = family_named(family_of(results.front()->name));
    std::vector<std::pair<Citation, const Rule*>> citations;
    for (const Citation& each : family == nullptr ? std::vector<Citation>{} : citations_of(*family))
      citations.emplace_back(each, rule_named(each.id));
    const std::string_view usual = family == nullptr ? base_extension : extension_needed_by(*family);
    for (const Result* result : results) {
      Rules rules;
      for (const auto& [citation, rule] : citations) {
        if (rule != nullptr && citation.covers(result->params)) add_distinct(rules, rule);
      }
      if (result->verdict.status == Status::fail) {
        add_failure(*result, rules, usual);
      } else if (result->verdict.status == Status::pass || result->verdict.status == Status::compiled) {
        add_success(*result, rules, usual);
      }
    }
  }

  Verdicts finish() && {
    for (const auto& [rule, evidence] : verdicts_.rules) {
      ExtensionVerdict* const verdict = find(rule->extension);
      if (verdict == nullptr) continue;
      ++verdict->rules_that_apply;
      if (evidence.tally.passed + evidence.tally.failures() > 0) ++verdict->rules_checked;
    }
    for (ExtensionVerdict& verdict : verdicts_.extensions)
      verdict.standing = standing_of(verdict.tally, device_->has_extension(verdict.extension));
    return std::move(verdicts_);
  }

 private:
  ExtensionVerdict* find(std::string_view extension) {
    const auto found = std::ranges::find(verdicts_.extensions, extension, &ExtensionVerdict::extension);
    return found == verdicts_.extensions.end() ? nullptr : &*found;
  }

  std::string_view extension_needed_by(const Family& family) {
    for (const Feature feature : family.traits.needs.list()) {
      const std::string_view extension = info_of(feature).extension;
      if (extension != base_extension && find(extension) != nullptr) return extension;
    }
    return base_extension;
  }

  void add_failure(const Result& result, const Rules& rules, std::string_view extension) {
    const auto is_further = [&](const Rule* rule) {
      return rule->extension != base_extension && device_->has_extension(rule->extension) &&
             find(rule->extension) != nullptr;
    };
    const auto further = std::ranges::find_if(rules, is_further);
    if (extension == base_extension && further != rules.end() && group_of(result.name) != "query")
      extension = (*further)->extension;
    find(extension)->tally.add(result);
    const auto own = std::ranges::find(rules, extension, &Rule::extension);
    const Rule* const first = rules.empty() ? nullptr : rules.front();
    const auto evidence = verdicts_.rules.find(own == rules.end() ? first : *own);
    if (evidence == verdicts_.rules.end()) return;
    evidence->second.tally.add(result);
    evidence->second.failures.push_back(&result);
  }

  void add_success(const Result& result, const Rules& rules, std::string_view usual) {
    std::vector<ExtensionVerdict*> extensions{find(usual)};
    for (const Rule* rule : rules) {
      const auto evidence = verdicts_.rules.find(rule);
      if (evidence == verdicts_.rules.end()) continue;
      evidence->second.tally.add(result);
      add_distinct(extensions, find(rule->extension));
    }
    for (ExtensionVerdict* verdict : extensions) {
      if (verdict != nullptr) verdict->tally.add(result);
    }
  }

  const Capabilities* device_;
  Verdicts verdicts_;
};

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
  if (tally.failures() > 0 && tally.compiled > 0) parts.emplace_back("compiled only");
  if (verdict.rules_that_apply > 0)
    parts.push_back(fmt::format("{} of {} rules checked", verdict.rules_checked, verdict.rules_that_apply));
  return fmt::to_string(fmt::join(parts, ", "));
}

Verdicts verdicts_of(const DeviceResults& part, const RunRecord& record) {
  if (part.device == nullptr) return {};
  Judge judge(part.device->capabilities, version_for(record, *part.device) != "0.1.0");
  for (const auto family : by_family(part.results)) judge.add_family(family);
  return std::move(judge).finish();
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
