#pragma once

#include "reference/driver/engine/engine.hpp"

// What the score needs to make any matrix instruction wrong in one element. docs/score.md defines the words.
namespace coopcheck::driver {

enum class Operation : uint8_t {
  load,
  store,
  mul_add,
  f_add,
  f_sub,
  f_mul,
  f_div,
  f_negate,
  i_add,
  i_sub,
  i_mul,
  s_div,
  u_div,
  s_negate,
  times_scalar,
  f_to_u,
  f_to_s,
  s_to_f,
  u_to_f,
  u_convert,
  s_convert,
  f_convert,
  bitcast,
  construct,
  extract,
  insert,
  reduce,
  per_element,
  convert_use,
  transpose,
  load_tensor,
  store_tensor
};

// What a condition is about. The values of the first four are Component, Use, Scope and Layout.
enum class Aspect : uint8_t { type, use, scope, layout, storage, number, operand, flow };
inline constexpr size_t aspect_count = 8;

enum class MatrixStorage : uint8_t { buffer, address, shared };
enum class NumberSource : uint8_t { constant, specialization, push, uniform, storage, built_in };
enum class MatrixSource : uint8_t { loaded, constant, computed, multiplied };
enum class Flow : uint8_t { straight, branch, loop, switch_case, function };

// An operation, and for each aspect a set of values, one bit each.
struct Circumstances {
  Operation operation{};
  std::array<uint16_t, aspect_count> values{};

  template <class... Value>
  Circumstances& add(Aspect aspect, Value... value) {
    ((values.at(static_cast<size_t>(aspect)) |= 1U << static_cast<unsigned>(value)), ...);
    return *this;
  }
  auto operator<=>(const Circumstances&) const = default;
};

// Makes each matrix instruction of a program that is compiled with this behaviour wrong in one element, whenever
// Bindings::goes_wrong says so of its number. That is its place in `sites`, which the compilation fills.
Behaviour mutable_behaviour(std::vector<Circumstances>& sites);

// Under COOPCHECK_MUTABLE, a dispatch's last buffer has a byte for each site. The driver reads the first of these bits,
// and sets the second.
inline constexpr uint8_t site_goes_wrong = 1;
inline constexpr uint8_t site_was_reached = 2;

}  // namespace coopcheck::driver
