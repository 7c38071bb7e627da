#pragma once

#include <fmt/base.h>

#include <string>
#include <string_view>

namespace coopcheck::driver {

// A Diagnosis that does not yet name its instruction. The loops that decode and run instructions add that.
struct Violation {
  std::string rule;
  std::string message;
};

[[noreturn]] void throw_violation(std::string_view rule, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void violate(std::string_view rule, fmt::format_string<Arguments...> format,
                                                    Arguments... arguments) {
  throw_violation(rule, format.get(), fmt::make_format_args(arguments...));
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
