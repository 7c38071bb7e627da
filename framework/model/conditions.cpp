#include "framework/model/conditions.hpp"

#include <algorithm>

namespace coopcheck {
namespace {

bool fits(std::string_view pattern, std::string_view text) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (size_t rest = star; rest <= text.size(); ++rest) {
    if (fits(pattern.substr(star + 1), text.substr(rest))) return true;
  }
  return false;
}

bool all_hold(const Params& params, std::string_view conditions, bool if_missing) {
  while (!conditions.empty()) {
    std::string_view patterns = take_until(conditions, ',');
    std::string_view key = take_until(patterns, '=');
    const bool is_negated = key.ends_with('!');
    if (is_negated) key.remove_suffix(1);
    const auto param = std::ranges::find(params, key, &Param::key);
    const bool holds = param == params.end() ? if_missing : fits_any(patterns, param->text) != is_negated;
    if (!holds) return false;
  }
  return true;
}

}  // namespace

bool meets(const Params& params, std::string_view conditions) { return all_hold(params, conditions, false); }

bool contradicts(const Params& params, std::string_view conditions) { return !all_hold(params, conditions, true); }

bool fits_any(std::string_view patterns, std::string_view text) {
  while (!patterns.empty()) {
    if (fits(take_until(patterns, '|'), text)) return true;
  }
  return false;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

}  // namespace coopcheck
