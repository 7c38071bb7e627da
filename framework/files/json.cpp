#include "framework/files/json.hpp"

#include <fmt/ranges.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <set>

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

// Whether they differ in no more than letter case, punctuation, and one or two neighbouring letters. Digits tell real
// names apart.
bool is_misspelling(std::string_view given, std::string_view known) {
  const auto folded = [](std::string_view name) {
    std::string text = lower_case(name);
    std::erase_if(text, [](char c) { return c == '_' || c == '-' || c == ' '; });
    return text;
  };
  std::string a = folded(given);
  std::string b = folded(known);
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.erase(0, same);
  b.erase(0, same);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.pop_back()) a.pop_back();
  return a.size() <= 2 && b.size() <= 2 && (a + b).find_first_of("0123456789") == std::string::npos;
}

}  // namespace

struct JsonValue::Review {
  static constexpr size_t most_problems = 50;

  std::vector<std::string> problems;
  std::vector<std::string> wrong_places;
  std::map<std::string, std::pair<const nlohmann::json*, std::set<std::string>>> asked;  // The keys, by place.
};

bool is_safe_slug(std::string_view slug) { return !slug.empty() && printable_line(slug, "/\\:") == slug; }

Json new_document() {
  Json json;
  json["format_version"] = format_version;
  return json;
}

std::string to_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
std::string to_file(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

bool is_complete_json(std::string_view text) { return nlohmann::json::accept(text); }

JsonValue::JsonValue(std::shared_ptr<const nlohmann::json> value, std::string_view origin, std::string place,
                     std::shared_ptr<Review> review)
    : value_(std::move(value)), origin_(origin), place_(std::move(place)), review_(std::move(review)) {}

JsonValue JsonValue::parse_document(std::string_view text, std::string_view origin) {
  JsonValue root(std::make_shared<const nlohmann::json>(parse_within_limits(text, origin)), origin, "");
  root.check_format_version();
  return root;
}

JsonValue JsonValue::parse_handwritten(std::string_view text, std::string_view origin) {
  return {std::make_shared<const nlohmann::json>(parse_within_limits(text, origin)), origin, "",
          std::make_shared<Review>()};
}

void JsonValue::check_format_version() const {
  const JsonValue version = review_ ? (*this)["format_version"] : required("format_version");
  if (version.uint64() > format_version) {
    version.refuse(fmt::format("is {}, but this coopcheck reads only up to version {}; use a newer coopcheck",
                               version.uint64(), format_version));
  }
  if (version.present() && version.uint64() == 0) version.complain("must be at least 1");
}

std::string JsonValue::about(std::string_view cause) const {
  return fmt::format("{} {}", place_.empty() ? "the document" : printable_line(place_.substr(0, 200)), cause);
}

void JsonValue::refuse(std::string_view cause) const { throw UsageError(fmt::format("{}: {}", origin_, about(cause))); }

void JsonValue::complain(std::string_view cause) const {
  if (!review_) refuse(cause);
  // One problem explains all that is amiss at its place, and inside it.
  const auto explains = [&](const std::string& wrong) {
    return wrong.empty() || place_ == wrong || place_.starts_with(wrong + '.');
  };
  if (review_->problems.size() > Review::most_problems || std::ranges::any_of(review_->wrong_places, explains)) return;
  review_->wrong_places.push_back(place_);
  add_problem(about(cause));
}

bool JsonValue::check(bool right, std::string_view cause) const {
  if (!right) complain(cause);
  return right;
}

void JsonValue::add_problem(const std::string& text) const {
  if (review_->problems.size() <= Review::most_problems) add_distinct(review_->problems, text);
}

void JsonValue::refuse_problems(Unknown refused) const {
  for (const auto& [place, asked] : review_->asked) {
    const auto& [object, keys] = asked;
    for (const auto& member : object->items()) {
      if (keys.contains(member.key())) continue;
      const auto meant = std::ranges::find_if(keys, [&](const std::string& key) {
        return !asked.first->contains(key) && is_misspelling(member.key(), key);
      });
      const JsonValue stray = child(nullptr, place.empty() ? member.key() : place + '.' + member.key());
      if (meant != keys.end()) {
        add_problem(stray.about(fmt::format("is not a key; write \"{}\"", *meant)));
      } else if (refused == Unknown::all_keys) {
        add_problem(stray.about("is not a key that coopcheck knows, so it would check nothing"));
      }
    }
  }
  std::vector<std::string> problems = review_->problems;
  if (problems.empty()) return;
  if (problems.size() > Review::most_problems) problems.back() = "and more";
  throw UsageError(fmt::format("{}:{}{}", origin_, problems.size() == 1 ? " " : "\n  ", fmt::join(problems, "\n  ")));
}

void JsonValue::refuse_name() const { refuse(fmt::format("has the unknown value {:.80?}", text())); }

JsonValue JsonValue::child(const nlohmann::json* value, std::string place) const {
  if (value == nullptr || value->is_null()) return {nullptr, origin_, std::move(place), review_};
  return {{value_, value}, origin_, std::move(place), review_};
}

bool JsonValue::is_array() const { return present() && value_->is_array(); }
bool JsonValue::is_number() const { return present() && value_->is_number(); }

JsonValue JsonValue::operator[](std::string_view key) const {
  std::string place = place_.empty() ? std::string(key) : fmt::format("{}.{}", place_, key);
  if (!present() || !check(value_->is_object(), "must be an object")) return child(nullptr, std::move(place));
  if (review_) {
    auto& [object, keys] = review_->asked[place_];
    object = value_.get();
    keys.emplace(key);
  }
  const auto found = value_->find(key);
  return child(found == value_->end() ? nullptr : &*found, std::move(place));
}

JsonValue JsonValue::required(std::string_view key) const {
  JsonValue member = (*this)[key];
  if (!member.present()) member.complain("is missing");
  return member;
}

std::vector<JsonValue> JsonValue::elements() const {
  std::vector<JsonValue> values;
  if (!present() || !check(value_->is_array(), "must be an array")) return values;
  for (const auto& element : *value_) values.push_back(child(&element, fmt::format("{}[{}]", place_, values.size())));
  return values;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string, JsonValue>> values;
  if (!present() || !check(value_->is_object(), "must be an object")) return values;
  for (const auto& member : value_->items()) values.emplace_back(member.key(), (*this)[member.key()]);
  return values;
}

bool JsonValue::boolean(bool fallback) const {
  if (review_ && is_number() && (*value_ == 0 || *value_ == 1)) return *value_ == 1;  // As a VkBool32 is printed.
  if (!present() || !check(value_->is_boolean(), "must be true or false")) return fallback;
  return value_->get<bool>();
}

uint32_t JsonValue::uint32(uint32_t fallback) const {
  const uint64_t value = uint64();
  const bool fits = check(value <= std::numeric_limits<uint32_t>::max(), "must fit in 32 bits");
  return fits && present() && value_->is_number_unsigned() ? static_cast<uint32_t>(value) : fallback;
}

uint64_t JsonValue::uint64() const {
  if (!present() || !check(value_->is_number_unsigned(), "must be a whole number that is not negative")) return 0;
  return value_->get<uint64_t>();
}

double JsonValue::number(double fallback) const {
  if (!present() || !check(value_->is_number(), "must be a number")) return fallback;
  return value_->get<double>();
}

std::string JsonValue::text(std::string_view fallback) const {
  if (!present() || !check(value_->is_string(), "must be a string")) return std::string(fallback);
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
