#include "framework/model/citation.hpp"

#include <fmt/format.h>

namespace coopcheck {

std::vector<Citation> citations_of(const Family& family) {
  std::vector<Citation> citations;
  for (std::string_view rest = family.traits.rule; !rest.empty();) {
    std::string_view word = take_until(rest, ' ');
    const std::string_view id = take_until(word, '[');
    if (!id.empty()) citations.push_back({id, take_until(word, ']')});
  }
  return citations;
}

Rules rules_of(const Family& family, const Params& params) {
  Rules rules;
  for (const Citation& citation : citations_of(family)) {
    const Rule* const rule = citation.covers(params) ? rule_named(citation.id) : nullptr;
    if (rule != nullptr) add_distinct(rules, rule);
  }
  return rules;
}

Rules rules_of(const Case& test) { return test.family == nullptr ? Rules{} : rules_of(*test.family, test.params); }

void describe_case(Result& result, const Family& family) {
  result.family = family.name;
  result.role = family.traits.role;
  result.operation = family.traits.operation;
  result.needs = family.traits.needs;
  result.control = family.traits.control;
  for (const Rule* rule : rules_of(family, result.params)) result.rules.emplace_back(rule->id);
  for (const Param& param : result.params) {
    if (param.key == "entry") result.entry = entry_named(param.text);
  }
}

std::string id_and_place(const Rule& rule) {
  return fmt::format("{} ({}{})", rule.id, rule.is_policy ? "coopcheck's policy; see " : "", rule.place);
}

std::string cited(const Rules& rules) {
  std::string text = rules.empty() ? "none" : id_and_place(*rules.front());
  for (size_t i = 1; i < rules.size(); ++i) {
    text.append(i == 1 ? "; also " : ", ").append(rules[i]->id).append(rules[i]->is_policy ? " (policy)" : "");
  }
  return text;
}

std::vector<CitingFamily> families_citing(const Rule& rule) {
  std::vector<CitingFamily> families;
  for (const Family* family : all_families()) {
    for (const Citation& citation : citations_of(*family)) {
      if (citation.id == rule.id) families.push_back({family->name, citation.conditions});
    }
  }
  return families;
}

}  // namespace coopcheck
