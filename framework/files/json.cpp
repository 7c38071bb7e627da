#include "framework/files/json.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

// The parser has no such limit, and its callback, which knows the depth, makes it quadratic.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= max_json_depth; ++i) {
    const char c = text[i];
    if (c == '\\') {
      ++i;
    } else if (c == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    }
  }
  return depth > max_json_depth;
}

nlohmann::json parse_within_limits(std::string_view text, std::string_view origin) {
  if (text.size() > max_json_bytes) {
    throw UsageError(fmt::format("{}: the JSON is larger than the limit of {} MiB", origin, max_json_bytes / mebibyte));
  }
  if (nests_too_deeply(text)) {
    throw UsageError(fmt::format("{}: the JSON nests deeper than the limit of {} levels", origin, max_json_depth));
  }
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    // The text is "[json.exception.id] cause", and may quote a token of any length.
    const std::string_view what = error.what();
    const std::string cause = printable_line(what.substr(what.find(' ') + 1, 300));
    throw UsageError(fmt::format("{}: not valid JSON: {}", origin, cause));
  }
}

}  // namespace

Json new_document() {
  Json json;
  json["format_version"] = format_version;
  return json;
}

std::string to_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
std::string to_file(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

bool is_complete_json(std::string_view text) { return nlohmann::json::accept(text); }

JsonValue::JsonValue(std::shared_ptr<const nlohmann::json> value, std::string_view origin, std::string place)
    : value_(std::move(value)), origin_(origin), place_(std::move(place)) {}

JsonValue JsonValue::parse_document(std::string_view text, std::string_view origin) {
  JsonValue root(std::make_shared<const nlohmann::json>(parse_within_limits(text, origin)), origin, "");
  const JsonValue version = root.required("format_version");
  if (version.uint64() > format_version) {
    version.refuse(fmt::format("is {}, but this coopcheck reads only up to version {}; use a newer coopcheck",
                               version.uint64(), format_version));
  }
  if (version.uint64() == 0) version.refuse("must be at least 1");
  return root;
}

void JsonValue::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("{}: {} {}", origin_, place_.empty() ? "the document" : printable_line(place_), cause));
}

void JsonValue::refuse_name() const { refuse(fmt::format("has the unknown value {:.80?}", text())); }

JsonValue JsonValue::child(const nlohmann::json* value, std::string place) const {
  if (value == nullptr || value->is_null()) return {nullptr, origin_, std::move(place)};
  return {{value_, value}, origin_, std::move(place)};
}

JsonValue JsonValue::operator[](std::string_view key) const {
  std::string place = place_.empty() ? std::string(key) : fmt::format("{}.{}", place_, key);
  if (!present()) return child(nullptr, std::move(place));
  if (!value_->is_object()) refuse("must be an object");
  const auto found = value_->find(key);
  return child(found == value_->end() ? nullptr : &*found, std::move(place));
}

JsonValue JsonValue::required(std::string_view key) const {
  JsonValue member = (*this)[key];
  if (!member.present()) member.refuse("is missing");
  return member;
}

std::vector<JsonValue> JsonValue::elements() const {
  std::vector<JsonValue> values;
  if (!present()) return values;
  if (!value_->is_array()) refuse("must be an array");
  for (const auto& element : *value_) values.push_back(child(&element, fmt::format("{}[{}]", place_, values.size())));
  return values;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string, JsonValue>> values;
  if (!present()) return values;
  if (!value_->is_object()) refuse("must be an object");
  for (const auto& member : value_->items()) values.emplace_back(member.key(), (*this)[member.key()]);
  return values;
}

bool JsonValue::boolean(bool fallback) const {
  if (!present()) return fallback;
  if (!value_->is_boolean()) refuse("must be true or false");
  return value_->get<bool>();
}

uint32_t JsonValue::uint32(uint32_t fallback) const {
  if (!present()) return fallback;
  if (uint64() > std::numeric_limits<uint32_t>::max()) refuse("must fit in 32 bits");
  return static_cast<uint32_t>(uint64());
}

uint64_t JsonValue::uint64() const {
  if (!present()) return 0;
  if (!value_->is_number_unsigned()) refuse("must be a whole number that is not negative");
  return value_->get<uint64_t>();
}

double JsonValue::number(double fallback) const {
  if (!present()) return fallback;
  if (!value_->is_number()) refuse("must be a number");
  return value_->get<double>();
}

std::string JsonValue::text(std::string_view fallback) const {
  if (!present()) return std::string(fallback);
  if (!value_->is_string()) refuse("must be a string");
  return value_->get<std::string>();
}

std::vector<std::string> JsonValue::texts() const {
  std::vector<std::string> values;
  for (const JsonValue& element : elements()) values.push_back(element.text());
  return values;
}

std::map<std::string, std::string> JsonValue::text_map() const {
  std::map<std::string, std::string> values;
  for (const auto& [key, value] : members()) values[key] = value.text();
  return values;
}

std::string JsonValue::slug() const {
  if (present() && !is_safe_slug(text())) refuse("cannot be used in a file name");
  return text();
}

}  // namespace coopcheck
