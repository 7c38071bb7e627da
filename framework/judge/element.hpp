#pragma once

#include "framework/model/expected.hpp"

namespace coopcheck {

enum class Grade : uint8_t { right, doubtful, wrong };

// The one comparator: grades `bits` as the element at `index`, counted in row-major order.
Grade grade(const Expected& expected, size_t index, uint64_t bits);

}  // namespace coopcheck
