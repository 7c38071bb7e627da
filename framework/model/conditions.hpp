#pragma once

#include <string_view>

#include "framework/model/param.hpp"

// Conditions on a case's parameters, with commas between them, as in "entry=s*|u*,entry!=*_sat*". A case that lacks a
// parameter neither meets nor contradicts a condition on it.
namespace coopcheck {

bool meets(const Params& params, std::string_view conditions);        // All of them.
bool contradicts(const Params& params, std::string_view conditions);  // Any of them.

// Whether `text` fits one of the patterns, which have | between them. In a pattern, * stands for any text.
bool fits_any(std::string_view patterns, std::string_view text);

// Takes what comes before the separator off `text`, and the separator too.
std::string_view take_until(std::string_view& text, char separator);

}  // namespace coopcheck
