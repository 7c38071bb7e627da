#pragma once

// Private to this folder: what all of its JSON formats share.

#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/files/tally.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/rules.hpp"

namespace coopcheck {

// Raise it only when an older reader would misread a file. Adding a key does not call for that.
inline constexpr uint32_t format_version = 1;
inline constexpr size_t max_json_bytes = 16 * mebibyte;
inline constexpr int max_json_depth = 32;

using Json = nlohmann::ordered_json;

// An object that holds the format version.
Json new_document();
// Both turn invalid UTF-8 into U+FFFD. Only the file ends with a newline.
std::string to_line(const Json& json);
std::string to_file(const Json& json);

bool is_complete_json(std::string_view text);

// A place in a document that is being read. An absent or null value reads as empty, zero or the fallback, and a value
// of the wrong type is a UsageError that names the document and the place.
class JsonValue {
 public:
  // Checks the size, the nesting and the format version. `origin` must outlive every value of the document.
  static JsonValue parse_document(std::string_view text, std::string_view origin);
  // For a document that a person wrote: a wrong value reads as an absent one, and waits for refuse_problems().
  static JsonValue parse_handwritten(std::string_view text, std::string_view origin);
  void check_format_version() const;

  [[nodiscard]] bool present() const { return value_ != nullptr; }
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] JsonValue operator[](std::string_view key) const;
  [[nodiscard]] JsonValue required(std::string_view key) const;
  [[nodiscard]] std::vector<JsonValue> elements() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;

  [[nodiscard]] bool boolean(bool fallback = false) const;
  [[nodiscard]] uint32_t uint32(uint32_t fallback = 0) const;
  [[nodiscard]] uint64_t uint64() const;
  [[nodiscard]] double number(double fallback = 0) const;
  [[nodiscard]] std::string text(std::string_view fallback = "") const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::map<std::string, std::string> text_map() const;
  // Text that becomes a part of a file name, and so must not lead out of its folder.
  [[nodiscard]] std::string slug() const;

  // The enumerator that `lookup` finds for this text.
  template <class Lookup>
  [[nodiscard]] auto named(Lookup lookup) const {
    const auto found = lookup(text());
    if (!found) refuse_name();
    return *found;
  }
  [[noreturn]] void refuse(std::string_view cause) const;
  // The same, but in a handwritten document it only notes the problem.
  void complain(std::string_view cause) const;

  // These are only for a handwritten document. A key is unknown if its object was asked for others, but not for it.
  enum class Unknown : uint8_t { misspelt_keys, all_keys };
  void add_problem(const std::string& text) const;
  void refuse_problems(Unknown refused) const;

 private:
  struct Review;

  JsonValue(std::shared_ptr<const nlohmann::json> value, std::string_view origin, std::string place,
            std::shared_ptr<Review> review = {});
  [[nodiscard]] std::string about(std::string_view cause) const;
  // Complains unless `right`, and returns it.
  [[nodiscard]] bool check(bool right, std::string_view cause) const;
  [[nodiscard]] JsonValue child(const nlohmann::json* value, std::string place) const;
  [[noreturn]] void refuse_name() const;

  std::shared_ptr<const nlohmann::json> value_;  // It shares ownership of the whole document.
  std::string_view origin_;
  std::string place_;
  std::shared_ptr<Review> review_;  // Only of a handwritten document.
};

// Parts that occur in more than one format.
Json json_of(const Tally& tally);
Tally tally_from(const JsonValue& json);
Json json_of(const RuleList& list);
RuleList rule_list_from(const JsonValue& json);
Json json_of(const Capabilities& capabilities);
Capabilities capabilities_from(const JsonValue& json);
// Absent features and limits are those of `defaults`.
Capabilities capabilities_from(const JsonValue& json, const Capabilities& defaults);

}  // namespace coopcheck
