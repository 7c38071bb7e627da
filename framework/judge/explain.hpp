#pragma once

#include <span>
#include <string>

#include "framework/judge/element.hpp"
#include "framework/model/dispatch.hpp"

// Puts what the judge found into words. No text has square brackets, which Mesa's gtest-runner takes for a status.
namespace coopcheck {

// `actual` is the check's matrix as it came back.
std::string explain_wrong_elements(const Buffer& buffer, const Check& check, const Grid<uint64_t>& actual,
                                   const Grid<Grade>& grades);
std::string explain_doubtful_elements(const Check& check, const Grid<uint64_t>& actual, const Grid<Grade>& grades);
// `before` and `after` are frames, with the checked elements made equal.
std::string explain_stray_writes(const Buffer& buffer, std::span<const uint8_t> before, std::span<const uint8_t> after);
// See Verdict::picture. In a large matrix, a character stands for a block of elements.
std::string picture_of(const Grid<Grade>& grades);

// Every element of a check as a line of CSV. `range` is its buffer as it came back, or empty if it never did.
std::string element_table(const Check& check, std::span<const uint8_t> range);
inline constexpr std::string_view element_table_heading = "matrix,row,column,byte,expected,actual,grade\n";

}  // namespace coopcheck
