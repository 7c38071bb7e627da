#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include "reference/driver/engine/behaviour.hpp"

namespace coopcheck::driver {

// A Diagnosis that does not yet name its instruction. The loops that decode and run instructions add that.
struct Violation {
  std::string rule;
  std::string message;
  uint32_t word = 0;
};

[[noreturn]] void throw_violation(std::string_view rule, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void violate(std::string_view rule, fmt::format_string<Arguments...> format,
                                                    Arguments... arguments) {
  throw_violation(rule, format.get(), fmt::make_format_args(arguments...));
}

// While one of these lives, its thread goes on after the violations that it can. Each rule is heard once an
// instruction.
class Leniency {
 public:
  // `locate` names the instruction that is being decoded or run.
  Leniency(const Behaviour& behaviour, std::function<std::string()> locate);
  Leniency(const Leniency&) = delete;
  Leniency& operator=(const Leniency&) = delete;
  ~Leniency();

  static void note_or_throw(std::string_view rule, fmt::string_view format, fmt::format_args arguments);

 private:
  const Behaviour* behaviour_;
  std::function<std::string()> locate_;
  std::set<std::pair<std::string, std::string>> heard_;
  std::string_view last_allowed_;
};

// A violation that does the driver no harm. It returns only under a Leniency.
template <class... Arguments>
[[gnu::cold, gnu::noinline]] void complain(std::string_view rule, fmt::format_string<Arguments...> format,
                                           Arguments... arguments) {
  Leniency::note_or_throw(rule, format.get(), fmt::make_format_args(arguments...));
}

// The rules that have no VUID.
namespace rule {
inline constexpr std::string_view invalid_module = "coopcheck-invalid-module";
inline constexpr std::string_view not_implemented = "coopcheck-not-implemented";
inline constexpr std::string_view out_of_bounds = "coopcheck-out-of-bounds";
inline constexpr std::string_view divergent = "coopcheck-divergent";
inline constexpr std::string_view non_uniform = "coopcheck-non-uniform";
inline constexpr std::string_view data_race = "coopcheck-data-race";
inline constexpr std::string_view undefined_value = "coopcheck-undefined-value";
inline constexpr std::string_view undefined_arithmetic = "coopcheck-undefined-arithmetic";
inline constexpr std::string_view matrix_operands = "coopcheck-matrix-operands";
inline constexpr std::string_view tensor_addressing = "coopcheck-tensor-addressing";
inline constexpr std::string_view tangled_callback = "coopcheck-tangled-callback";
inline constexpr std::string_view array_conversion = "coopcheck-array-conversion";
}  // namespace rule

}  // namespace coopcheck::driver
