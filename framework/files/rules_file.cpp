#include "framework/files/rules_file.hpp"

#include <nlohmann/json.hpp>

#include "framework/files/fields.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/citation.hpp"

namespace coopcheck {
namespace {

void for_each_rule_field(auto& row, const auto& field) {
  field("id", row.id);
  field("extension", row.extension);
  field("text", row.text);
  field("untested", row.untested, Written::unless_empty);
  field("families", row.families, Written::unless_empty);
}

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
  for (const RuleList::Row& row : list.rules) for_each_rule_field(row, FieldWriter{&json["rules"].emplace_back()});
  return json;
}

RuleList rule_list_from(const JsonValue& json) {
  RuleList list{json["extensions"].texts()};
  for (const JsonValue& each : json["rules"].elements())
    for_each_rule_field(list.rules.emplace_back(), FieldReader{&each});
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
