#include "framework/model/cap.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>

namespace coopcheck {
namespace {

std::vector<const Cap*>& cap_registry() {
  static std::vector<const Cap*> caps;
  return caps;
}

}  // namespace

Cap::Cap(std::string_view family_patterns, std::string_view limit_pattern,
         std::initializer_list<uint64_t> limit_numbers, std::string_view why) noexcept
    : families(family_patterns), pattern(limit_pattern), numbers(limit_numbers), reason(why) {
  const auto order = [](const Cap* cap) { return std::pair(cap->families, cap->pattern); };
  auto& caps = cap_registry();
  caps.insert(std::ranges::upper_bound(caps, order(this), {}, order), this);
}

std::string Cap::limit() const {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const uint64_t number : numbers) arguments.push_back(number);
  return fmt::vformat(pattern, arguments);
}

const std::vector<const Cap*>& all_caps() { return cap_registry(); }

}  // namespace coopcheck
