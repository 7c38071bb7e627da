#include "framework/files/result_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"
#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_result_file_bytes = 1024 * mebibyte;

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
  json.get_ref<Json::object_t&>().reserve(14);
  json["device"] = result.device;
  json["name"] = result.name;
  json["status"] = name_of(result.verdict.status);
  json["kind"] = name_of(result.verdict.kind);
  json["message"] = result.verdict.message;
  json["warning"] = result.verdict.warning;
  json["expected"] = result.expected;
  json["seconds"] = result.seconds;
  for (const Param& param : result.params) json["parameters"][param.key] = param.text;
  if (!result.verdict.measurements.empty()) json["measurements"] = result.verdict.measurements;
  if (!result.verdict.picture.empty()) json["picture"] = result.verdict.picture;
  if (!result.verdict.bundle.empty()) json["bundle"] = result.verdict.bundle;
  if (!result.comment.empty()) json["comment"] = result.comment;
  return to_line(json);
}

Result result_from_json(std::string_view line, std::string_view origin) {
  const JsonValue json = JsonValue::parse_document(line, origin);
  const Status status = json.required("status").named(status_named);
  Params params;
  for (const auto& [key, text] : json["parameters"].text_map()) params.emplace_back(key, text);
  return {.device = json["device"].text(),
          .name = json.required("name").text(),
          .verdict = {.status = status,
                      .kind = json["kind"].named(failure_kind_named),
                      .message = json["message"].text(),
                      .warning = json["warning"].text(),
                      .measurements = json["measurements"].text_map(),
                      .picture = json["picture"].text(),
                      .bundle = json["bundle"].text()},
          .expected = json["expected"].boolean(status != Status::fail && status != Status::error),
          .seconds = json["seconds"].number(),
          .params = std::move(params),
          .comment = json["comment"].text()};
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
