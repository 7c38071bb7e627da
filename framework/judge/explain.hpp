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
// Says so if a wrong matrix is what a load or a store with another stride would give; else it is empty. `written` is
// the memory that came back, from the start of the check's buffer.
std::string explain_stride(const Dispatch& dispatch, const Check& check, const Grid<uint64_t>& actual,
                           std::span<const uint8_t> written);
// See Verdict::picture. In a large matrix, a character stands for a block of elements.
std::string picture_of(const Grid<Grade>& grades);

// Every element of a check as a line of CSV. `range` is its buffer as it came back, or empty if it never did.
std::string element_table(const Check& check, std::span<const uint8_t> range);
inline constexpr std::string_view element_table_heading = "matrix,row,column,byte,expected,actual,grade\n";

}  // namespace coopcheck
