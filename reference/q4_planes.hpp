#pragma once

#include <span>
#include <vector>

#include "framework/model/dispatch.hpp"

// 4-bit weights with logarithmic scales, in three planes of one buffer. docs/kernels.md gives the layout.
namespace coopcheck {

inline constexpr uint32_t q4_group_size = 32;

// The fields as numbers. A weight is (nibble - 8) · 2^(base + code · step).
struct Q4Planes {
  struct Row {
    double base = 0;  // Both are values of f16.
    double step = 0;
  };

  Grid<uint32_t> nibbles;  // rows × columns, each below 16
  std::vector<Row> rows;
  Grid<uint32_t> codes;  // rows × groups, each below 32
};

// Padded to whole 32-bit words. Throws SuiteError if the format cannot hold a field.
Bytes pack_q4_planes(const Q4Planes& planes);

// What a shader may get for each weight, when it computes in f32 and rounds to f16. Only zero is exact, since exp2 is
// not. Throws SuiteError if `bytes` is too short.
Bounds decode_q4_planes(std::span<const uint8_t> bytes, uint32_t rows, uint32_t groups);

}  // namespace coopcheck
