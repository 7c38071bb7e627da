#include "reference/q4_planes.hpp"

#include <algorithm>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t code_bits = 5;

// Appends each row as a run of `width`-bit fields, lowest bit first, that starts on a byte.
void append_rows(Bytes& bytes, const Grid<uint32_t>& fields, uint32_t width) {
  for (uint32_t row = 0; row < fields.rows; ++row) {
    for (uint32_t bit = 0; bit < fields.columns * width; ++bit) {
      if (bit % 8 == 0) bytes.push_back(0);
      bytes.back() |= static_cast<uint8_t>(((fields(row, bit / width) >> (bit % width)) & 1U) << (bit % 8));
    }
  }
}

void append_f16(Bytes& bytes, double value) {
  bytes.resize(bytes.size() + 2);
  write_bits(bytes, bytes.size() - 2, 2, encode(Component::f16, value));
}

bool fits(const Q4Planes& planes) {
  const auto is_f16 = [](double value) { return rounded(Component::f16, value) == value; };
  return planes.nibbles.rows == planes.rows.size() && planes.codes.rows == planes.rows.size() &&
         planes.nibbles.columns == planes.codes.columns * q4_group_size &&
         std::ranges::all_of(planes.nibbles.values, [](uint32_t nibble) { return nibble < 16; }) &&
         std::ranges::all_of(planes.codes.values, [](uint32_t code) { return code < 32; }) &&
         std::ranges::all_of(planes.rows, [&](Q4Planes::Row row) { return is_f16(row.base) && is_f16(row.step); });
}

}  // namespace

Bytes pack_q4_planes(const Q4Planes& planes) {
  if (!fits(planes)) throw SuiteError("the case's weights do not fit the 4-bit planes");
  Bytes bytes;
  append_rows(bytes, planes.nibbles, 4);
  for (const Q4Planes::Row& row : planes.rows) {
    append_f16(bytes, row.base);
    append_f16(bytes, row.step);
  }
  append_rows(bytes, planes.codes, code_bits);
  bytes.resize((bytes.size() + 3) / 4 * 4);
  return bytes;
}

Bounds decode_q4_planes(std::span<const uint8_t> bytes, uint32_t rows, uint32_t groups) {
  const size_t parameters = size_t{16} * rows * groups;
  const size_t codes = parameters + (size_t{4} * rows);
  const size_t code_stride = ((code_bits * groups) + 7) / 8;
  const Bounds scales = tabulate(rows, groups, [&](size_t row, uint32_t group) {
    const double base = decode(Component::f16, read_bits(bytes, parameters + (4 * row), 2));
    const double step = decode(Component::f16, read_bits(bytes, parameters + (4 * row) + 2, 2));
    const uint32_t shift = code_bits * group % 8;
    const size_t first = codes + (row * code_stride) + (code_bits * group / 8);
    const uint64_t code = (read_bits(bytes, first, shift + code_bits > 8 ? 2 : 1) >> shift) % 32;
    // The product has at most 16 significant bits, so only the sum is rounded.
    return exp2_f32(rounded_either_way(Component::f32, point(base + (static_cast<double>(code) * step))));
  });
  return tabulate(rows, groups * q4_group_size, [&](uint32_t row, uint32_t column) {
    const uint64_t pair = read_bits(bytes, (size_t{16} * row * groups) + (column / 2), 1);
    const auto nibble = static_cast<double>(column % 2 == 0 ? pair % 16 : pair / 16);
    // Rounding outward to f16 covers the rounding to f32 before it.
    return rounded_either_way(Component::f16, point(nibble - 8) * scales(row, column / q4_group_size));
  });
}

}  // namespace coopcheck
