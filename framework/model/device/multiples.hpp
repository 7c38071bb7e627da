#pragma once

#include <cstddef>

namespace coopcheck {

constexpr size_t ceil_divide(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr size_t round_up(size_t value, size_t multiple) { return ceil_divide(value, multiple) * multiple; }

}  // namespace coopcheck
