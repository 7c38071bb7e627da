#include "framework/files/rules_file.hpp"

#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/citation.hpp"

namespace coopcheck {
namespace {

constexpr std::array listed_rule_fields{std::pair{"id", &RuleList::Row::id},
                                        std::pair{"extension", &RuleList::Row::extension},
                                        std::pair{"text", &RuleList::Row::text}};

Json json_of(const Rule& rule) {
  Json features = Json::array();
  for (const Feature feature : rule.needs.list()) features.push_back(describe(feature));
  Json families = Json::array();
  for (const auto& [name, conditions] : families_citing(rule)) {
    families.push_back({{"name", name}, {"conditions", conditions}});
  }
  return {{"id", rule.id},
          {"extension", rule.extension},
          {"features", features},
          {"multiplies", name_of(rule.multiplies)},
          {"place", rule.place},
          {"text", rule.text},
          {"policy", rule.is_policy},
          {"families", families},
          {"untested", rule.untested}};
}

Json json_of(const Cap& cap) {
  Json families = Json::array();
  for (const Family* family : all_families()) {
    if (fits_any(cap.families, family->name)) families.push_back(family->name);
  }
  return {{"families", families}, {"limit", cap.limit()}, {"numbers", cap.numbers}, {"reason", cap.reason}};
}

}  // namespace

Json json_of(const RuleList& list) {
  Json json{{"extensions", list.extensions}, {"rules", Json::array()}};
  for (const RuleList::Row& row : list.rules) {
    Json& each = json["rules"].emplace_back();
    for (const auto& [key, member] : listed_rule_fields) each[key] = row.*member;
  }
  return json;
}

RuleList rule_list_from(const JsonValue& json) {
  RuleList list{json["extensions"].texts()};
  for (const JsonValue& each : json["rules"].elements()) {
    RuleList::Row& row = list.rules.emplace_back();
    for (const auto& [key, member] : listed_rule_fields) row.*member = each[key].text();
  }
  return list;
}

std::string rules_to_json() {
  Json json = new_document();
  for (const Rule& rule : all_rules()) json["rules"].push_back(json_of(rule));
  json["caps"] = Json::array();
  for (const Cap* cap : all_caps()) json["caps"].push_back(json_of(*cap));
  return to_file(json);
}

}  // namespace coopcheck
