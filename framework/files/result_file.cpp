#include "framework/files/result_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"
#include "framework/files/text.hpp"
#include "framework/files/upgrade.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_result_file_bytes = 1024 * mebibyte;

// The fields of a line. Those that are not written `always` are left out while they are empty.
void for_each_field(auto& result, const auto& field) {
  constexpr bool always = true;
  field("device", result.device, always);
  field("name", result.name, always);
  field("status", result.verdict.status, always);
  field("kind", result.verdict.kind, always);
  field("message", result.verdict.message, always);
  field("warning", result.verdict.warning, always);
  field("expected", result.expected, always);
  field("seconds", result.seconds, always);
  field("family", result.family, always);
  field("role", result.role, always);
  field("parameters", result.params);
  field("entry", result.entry);
  field("needs", result.needs);
  field("rules", result.rules);
  field("control", result.control);
  field("measurements", result.verdict.measurements);
  field("symptom", result.verdict.symptom);
  field("crash_site", result.verdict.crash_site);
  field("driver_words", result.verdict.driver_words);
  field("diagnosis", result.verdict.diagnosis);
  field("picture", result.verdict.picture);
  field("bundle", result.verdict.bundle);
  field("comment", result.comment);
  field("flake", result.is_flake);
}

template <class Value>
void write_field(Json& json, const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    json = name_of(value);
  } else {
    json = value;
  }
}
void write_field(Json& json, const std::optional<Entry>& entry) { json = entry ? name_of(*entry) : ""; }
void write_field(Json& json, const Params& params) {
  for (const Param& param : params) json[param.key] = param.text;
}
void write_field(Json& json, const FeatureSet& features) {
  for (const Feature feature : features.list()) json.push_back(describe(feature));
}

void read_field(const JsonValue& json, bool& value) { value = json.boolean(); }
void read_field(const JsonValue& json, double& value) { value = json.number(); }
void read_field(const JsonValue& json, std::string& value) { value = json.text(); }
void read_field(const JsonValue& json, std::vector<std::string>& value) { value = json.texts(); }
void read_field(const JsonValue& json, std::map<std::string, std::string>& value) { value = json.text_map(); }
void read_field(const JsonValue& json, Status& value) { value = json.named(status_named); }
void read_field(const JsonValue& json, FailureKind& value) { value = json.named(failure_kind_named); }
void read_field(const JsonValue& json, Role& value) { value = json.named(role_named); }
void read_field(const JsonValue& json, std::optional<Entry>& value) { value = entry_named(json.text()); }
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

OutputFile starting_with(const std::filesystem::path& path, const std::vector<Result>& results) {
  std::string text;
  for (const Result& result : results) text.append(result_to_json(result)).push_back('\n');
  if (!text.empty()) write_file_atomically(path, text);
  return OutputFile(path, !text.empty());
}

}  // namespace

ResultLog::ResultLog(const std::filesystem::path& path, const std::vector<Result>& earlier)
    : file_(starting_with(path, earlier)) {}

std::string result_to_json(const Result& result) {
  Json json = new_document();
  // The members live in a vector, which would copy them all each time that it grew.
  json.get_ref<Json::object_t&>().reserve(20);
  for_each_field(result, [&]<class Value>(const char* key, const Value& value, bool always = false) {
    if (always || value != Value{}) write_field(json[key], value);
  });
  return to_line(json);
}

Result result_from_json(std::string_view line, std::string_view origin) {
  const JsonValue json = JsonValue::parse_document(line, origin);
  const Status status = json.required("status").named(status_named);
  Result result{.name = json.required("name").text(), .expected = status != Status::fail && status != Status::error};
  for_each_field(result, [&](const char* key, auto& value, bool /*always*/ = false) {
    if (const JsonValue given = json[key]; given.present()) read_field(given, value);
  });
  if (!json["family"].present()) upgrade(result);
  return result;
}

ResultFile read_result_file(const std::filesystem::path& path) {
  const std::string content = read_file(path, max_result_file_bytes);
  const std::string name = path.string();
  ResultFile file;
  // After a power cut, blocks that never reached the disk read as zeros.
  std::string_view rest = std::string_view(content).substr(0, content.find('\0'));
  const bool has_hole = rest.size() < content.size();
  for (size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const bool has_newline = line.size() < rest.size();
    rest.remove_prefix(line.size() + (has_newline ? 1 : 0));
    if (trimmed(line).empty()) continue;
    file.torn = !has_newline && !is_complete_json(line);
    if (!file.torn) file.results.push_back(result_from_json(line, fmt::format("{}:{}", name, number)));
  }
  file.torn = file.torn || has_hole;
  return file;
}

}  // namespace coopcheck
