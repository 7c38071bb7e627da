#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "framework/model/device/component.hpp"

namespace coopcheck {

// The values of these three are SPIR-V's.
enum class Scope : uint8_t { workgroup = 2, subgroup = 3 };
enum class Use : uint8_t { a = 0, b = 1, accumulator = 2 };
enum class Layout : uint8_t { row_major = 0, column_major = 1 };

struct MatrixType {
  Component component{};
  Use use{};
  uint32_t rows = 0;
  uint32_t columns = 0;
  Scope scope = Scope::subgroup;
  uint32_t invocations = 0;  // The workgroup size that a workgroup-scope matrix needs, else 0.

  [[nodiscard]] uint32_t elements() const { return rows * columns; }
  [[nodiscard]] uint32_t bytes() const { return elements() * bytes_of(component); }
  auto operator<=>(const MatrixType&) const = default;
};

// One supported multiply, result = a·b + c, where a is m×k and b is k×n.
struct Entry {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  Component a{};
  Component b{};
  Component c{};
  Component result{};
  bool saturating = false;
  Scope scope = Scope::subgroup;
  uint32_t invocations = 0;  // As in MatrixType.

  [[nodiscard]] MatrixType a_type() const { return {a, Use::a, m, k, scope, invocations}; }
  [[nodiscard]] MatrixType b_type() const { return {b, Use::b, k, n, scope, invocations}; }
  [[nodiscard]] MatrixType c_type() const { return {c, Use::accumulator, m, n, scope, invocations}; }
  [[nodiscard]] MatrixType result_type() const { return {result, Use::accumulator, m, n, scope, invocations}; }
  auto operator<=>(const Entry&) const = default;
};

// These spellings are parts of case names, which users keep in baselines: they never change.
std::string_view name_of(Use use);            // a, b, acc
std::string_view name_of(Layout layout);      // row, col
std::string name_of(const MatrixType& type);  // f16_a_16x16, f32_acc_32x32_wg128
std::string name_of(const Entry& entry);      // f16_f16_f32_f32_16x8x16, s8_s8_s32_s32_16x16x32_sat

}  // namespace coopcheck
