#pragma once

#include <array>
#include <string_view>

#include "framework/model/expected.hpp"

// The oracles for operations on each element by itself.
namespace coopcheck {

enum class Arithmetic : uint8_t { add, subtract, multiply, divide, negate, scale };
inline constexpr std::array all_arithmetic{Arithmetic::add,    Arithmetic::subtract, Arithmetic::multiply,
                                           Arithmetic::divide, Arithmetic::negate,   Arithmetic::scale};

std::string_view name_of(Arithmetic operation);

// `negate` ignores y, and `scale` takes its first element. Throws SuiteError if the operation is undefined.
Expected elementwise(Arithmetic operation, const Matrix& x, const Matrix& y);

// Floats round either way, or toward zero into an integer. Integers are cut to their low bits, or extended, with their
// sign if either type is signed. Throws SuiteError if a value does not fit.
Expected converted(const Matrix& x, Component to);

}  // namespace coopcheck
