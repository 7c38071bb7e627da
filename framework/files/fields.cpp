#include "framework/files/fields.hpp"

namespace coopcheck {
namespace {

void for_each_matrix_field(auto& matrix, const auto& field) {
  field("rows", matrix.rows);
  field("columns", matrix.columns);
  field("wrong", matrix.wrong);
}

void for_each_fault_field(auto& fault, const auto& field) {
  field("title", fault.title);
  field("versions", fault.versions);
  field("same_version", fault.is_same_version);
  field("write_up", fault.write_up);
}

}  // namespace

void write_field(Json& json, const PicturedMatrix& matrix) { for_each_matrix_field(matrix, FieldWriter{&json}); }
void read_field(const JsonValue& json, PicturedMatrix& matrix) { for_each_matrix_field(matrix, FieldReader{&json}); }

void write_field(Json& json, const KnownFault& fault) { for_each_fault_field(fault, FieldWriter{&json}); }
void read_field(const JsonValue& json, KnownFault& fault) { for_each_fault_field(fault, FieldReader{&json}); }

void write_field(Json& json, const std::optional<Entry>& entry) { json = entry ? name_of(*entry) : ""; }

void write_field(Json& json, const Params& params) {
  for (const Param& param : params) json[param.key] = param.text;
}

void write_field(Json& json, const FeatureSet& features) {
  json = Json::array();
  for (const Feature feature : features.list()) json.push_back(describe(feature));
}

void write_field(Json& json, const Shard& shard) { json = {{"index", shard.index}, {"count", shard.count}}; }

void read_field(const JsonValue& json, Params& params) {
  for (const auto& [key, text] : json.text_map()) params.emplace_back(key, text);
}

void read_field(const JsonValue& json, FeatureSet& features) {
  for (const std::string& name : json.texts()) {
    for (const FeatureInfo& info : all_features()) {
      if (name.starts_with(info.member) && name == describe(info.feature)) features.add(info.feature);
    }
  }
}

void read_field(const JsonValue& json, Shard& shard) {
  shard = {json["index"].uint32(1), json["count"].uint32(1)};
  if (shard.index == 0 || shard.index > shard.count) json["index"].refuse("must be from 1 to the count");
}

}  // namespace coopcheck
