#pragma once

// A stored record lists its fields once, in a function that hands each to a FieldWriter or a FieldReader.

#include "framework/files/json.hpp"
#include "framework/model/result.hpp"
#include "framework/model/run.hpp"

namespace coopcheck {

template <class Value>
void write_field(Json& json, const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    json = name_of(value);
  } else {
    json = value;
  }
}
void write_field(Json& json, const std::optional<Entry>& entry);
void write_field(Json& json, const Params& params);
void write_field(Json& json, const FeatureSet& features);
void write_field(Json& json, const Shard& shard);
void write_field(Json& json, const PicturedMatrix& matrix);
void write_field(Json& json, const KnownFault& fault);

inline void read_field(const JsonValue& json, bool& value) { value = json.boolean(); }
inline void read_field(const JsonValue& json, uint32_t& value) { value = json.uint32(); }
inline void read_field(const JsonValue& json, uint64_t& value) { value = json.uint64(); }
inline void read_field(const JsonValue& json, double& value) { value = json.number(); }
inline void read_field(const JsonValue& json, std::string& value) { value = json.text(); }
inline void read_field(const JsonValue& json, std::vector<std::string>& value) { value = json.texts(); }
inline void read_field(const JsonValue& json, std::map<std::string, std::string>& value) { value = json.text_map(); }
inline void read_field(const JsonValue& json, Status& value) { value = json.named(status_named); }
inline void read_field(const JsonValue& json, FailureKind& value) { value = json.named(failure_kind_named); }
inline void read_field(const JsonValue& json, Role& value) { value = json.named(role_named); }
inline void read_field(const JsonValue& json, BasicOperation& value) { value = json.named(basic_operation_named); }
inline void read_field(const JsonValue& json, Tier& value) { value = json.named(tier_named); }
inline void read_field(const JsonValue& json, std::optional<Entry>& value) { value = entry_named(json.text()); }
void read_field(const JsonValue& json, Params& params);
void read_field(const JsonValue& json, FeatureSet& features);  // It passes over those that it does not know.
void read_field(const JsonValue& json, Shard& shard);
void read_field(const JsonValue& json, PicturedMatrix& matrix);
void read_field(const JsonValue& json, KnownFault& fault);

enum class Written : uint8_t { always, unless_empty };

struct FieldWriter {
  Json* json;

  template <class Value>
  void operator()(const char* key, const Value& value, Written written = Written::always) const {
    if (written == Written::always || value != Value{}) write_field((*json)[key], value);
  }
};

// A field that is absent keeps its value.
struct FieldReader {
  const JsonValue* json;

  void operator()(const char* key, auto& value, Written /*written*/ = Written::always) const {
    if (const JsonValue given = (*json)[key]; given.present()) read_field(given, value);
  }
};

}  // namespace coopcheck
