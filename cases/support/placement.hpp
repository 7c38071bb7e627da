#pragma once

#include "framework/model/device/multiples.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/dispatch.hpp"

namespace coopcheck {

inline constexpr std::array layouts{Layout::row_major, Layout::column_major};

// Where a matrix lies in memory. A line is a row or a column, as the layout says.
struct Placement {
  Layout layout = Layout::row_major;
  size_t offset = 0;  // In bytes.
  size_t stride = 0;  // In bytes, from one line to the next.
};

uint32_t line_count(const MatrixType& type, Layout layout);
size_t line_bytes(const MatrixType& type, Layout layout);
// What a load's or store's address and stride must be multiples of
// (VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986).
size_t required_alignment(const MatrixType& type, Layout layout);

// Why a case is disputed if it loads from a shared array of scalars that is not the only one.
inline constexpr const char* shared_packing_readings =
    "a shader cannot place its shared arrays, so the driver may have to align one that a matrix is loaded from; but "
    "Vulkan lets it pack them, each aligned only as its element is, and then this shader's pointers are misaligned";

// At offset 0, with the least legal stride.
Placement least_placement(const MatrixType& type, Layout layout);
// The plain form, in which shaders move the matrices that are not under test: row-major with the least legal stride.
// `tile` counts such matrices from the start of the buffer.
Placement plain_placement(const MatrixType& type, uint32_t tile = 0);

Addresses addresses_of(Component type, uint32_t rows, uint32_t columns, const Placement& place);
inline Addresses addresses_of(const MatrixType& type, const Placement& place) {
  return addresses_of(type.component, type.rows, type.columns, place);
}
// Row-major from the first byte, with no gaps.
Addresses packed_addresses(Component type, uint32_t rows, uint32_t columns);
// One past the last byte of any element.
size_t end_of(Component type, const Addresses& addresses);

}  // namespace coopcheck
