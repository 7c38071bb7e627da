#include "framework/files/result_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "framework/files/fields.hpp"
#include "framework/files/text.hpp"
#include "framework/files/upgrade.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_result_file_bytes = 1024 * mebibyte;

void for_each_field(auto& result, const auto& field) {
  using enum Written;
  field("device", result.device);
  field("name", result.name);
  field("status", result.verdict.status);
  field("kind", result.verdict.kind);
  field("message", result.verdict.message);
  field("warning", result.verdict.warning);
  field("expected", result.expected);
  field("seconds", result.seconds);
  field("family", result.family);
  field("role", result.role);
  field("operation", result.operation, unless_empty);
  field("parameters", result.params, unless_empty);
  field("entry", result.entry, unless_empty);
  field("needs", result.needs, unless_empty);
  field("rules", result.rules, unless_empty);
  field("control", result.control, unless_empty);
  field("measurements", result.verdict.measurements, unless_empty);
  field("symptom", result.verdict.symptom, unless_empty);
  field("crash_site", result.verdict.crash_site, unless_empty);
  field("driver_words", result.verdict.driver_words, unless_empty);
  field("diagnosis", result.verdict.diagnosis, unless_empty);
  field("picture", result.verdict.picture, unless_empty);
  field("pictured", result.verdict.pictured, unless_empty);
  field("bundle", result.verdict.bundle, unless_empty);
  field("comment", result.comment, unless_empty);
  field("known_fault", result.known_fault, unless_empty);
  field("flake", result.is_flake, unless_empty);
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
  for_each_field(result, FieldWriter{&json});
  return to_line(json);
}

Result result_from_json(std::string_view line, std::string_view origin) {
  const JsonValue json = JsonValue::parse_document(line, origin);
  const Status status = json.required("status").named(status_named);
  Result result{.name = json.required("name").text(), .expected = status != Status::fail && status != Status::error};
  for_each_field(result, FieldReader{&json});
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
