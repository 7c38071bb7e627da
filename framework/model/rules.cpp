#include "framework/model/rules.hpp"

#include <algorithm>
#include <array>

#include "framework/model/citation.hpp"
#include "framework/model/rule_tables.hpp"

namespace coopcheck {
namespace {

std::vector<Rule> joined_tables() {
  std::vector<Rule> rules;
  for (const auto& tables : {khr_rules(), nv2_rules(), other_rules()}) {
    for (const RuleTable& table : tables) {
      for (Rule rule : table.rules) {
        rule.extension = table.extension;
        rule.needs.add(table.needs);
        rules.push_back(rule);
      }
    }
  }
  return rules;
}

}  // namespace

std::string_view name_of(Multiplies multiplies) {
  constexpr std::array<std::string_view, 4> names{"anything", "floats", "integers", "saturating"};
  return names.at(static_cast<size_t>(multiplies));
}

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules = joined_tables();
  return rules;
}

const Rule* rule_named(std::string_view id) {
  const std::span<const Rule> rules = all_rules();
  const auto found = std::ranges::find(rules, id, &Rule::id);
  return found == rules.end() ? nullptr : &*found;
}

bool applies_to(const Rule& rule, const Capabilities& device) {
  if (!device.has_extension(rule.extension) || !device.features.has_all(rule.needs)) return false;
  const auto is_concerned = [&](const Entry& entry) {
    if (rule.multiplies == Multiplies::floats) return is_float(entry.result);
    return is_integer(entry.result) && (entry.saturating || rule.multiplies == Multiplies::integers);
  };
  return rule.multiplies == Multiplies::anything || std::ranges::any_of(device.entries, is_concerned);
}

RuleList rule_list_for(const Capabilities& device) {
  RuleList list;
  for (const Rule& rule : all_rules()) {
    const std::string extension(rule.extension);
    // One that only lends a type or an instruction gets a verdict only if the device has it.
    const bool is_listed = extension.find("cooperative_matrix") != std::string::npos || device.has_extension(extension);
    if (is_listed && rule.untested.empty()) add_distinct(list.extensions, extension);
    if (!applies_to(rule, device)) continue;
    RuleList::Row row{std::string(rule.id), extension, std::string(rule.text), std::string(rule.untested)};
    for (const auto& [family, conditions] : families_citing(rule)) add_distinct(row.families, std::string(family));
    list.rules.push_back(std::move(row));
  }
  return list;
}

}  // namespace coopcheck
