#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// A bound that keeps some families from cases which the specifications allow. Defining one at namespace scope registers
// it, and `coopcheck rules` shows it. Define it beside the code that narrows, and give it that code's constants:
//
//   const Cap size_cap{"nv2.reduce|nv2.tensor_*", "A matrix has at most {} elements.", {most_elements}, "Why."};
struct Cap {
  Cap(std::string_view family_patterns, std::string_view limit_pattern, std::initializer_list<uint64_t> limit_numbers,
      std::string_view why) noexcept;
  Cap(const Cap&) = delete;
  Cap& operator=(const Cap&) = delete;
  ~Cap() = default;

  // The pattern, with a number for each {}.
  [[nodiscard]] std::string limit() const;

  std::string_view families;  // Patterns for their names, as `fits_any` takes them.
  std::string_view pattern;
  std::vector<uint64_t> numbers;
  std::string_view reason;
};

// Sorted by their families.
const std::vector<const Cap*>& all_caps();

}  // namespace coopcheck
