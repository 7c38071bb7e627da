#pragma once

#include "cases/kernel/sweep.hpp"
#include "cases/support/data.hpp"
#include "cases/support/placement.hpp"

// What the kernels' data has in common.
namespace coopcheck {

// The numbers below `size`, in any order.
std::vector<uint32_t> permutation(uint32_t size, Random& random);

// Which elements of X (m×k) and W (n×k) are not zero, in a sparse product X·Wᵀ.
struct Sparsity {
  Grid<uint8_t> x;
  Grid<uint8_t> w;
  uint32_t terms = 0;  // No output has more.
};

// Gives each output about `wanted` terms, or more if every k is to contribute, but never more than `most`.
Sparsity deal_terms(const Sizes& sizes, uint32_t wanted, uint32_t most, Random& random);

// `values`, with zero where `kept` has it.
Reals masked(const Reals& values, const Grid<uint8_t>& kept);

// A square f32 matrix with one value in each row and column, so that each output of a product shows one weight.
Reals one_hot(uint32_t size, Random& random);

// Grown with zeros to whole tiles.
Matrix zero_padded(const Matrix& matrix, const MatrixType& tile);
Matrix first_row_repeated(const Matrix& matrix, uint32_t rows);

// Whether the entry multiplies f16 operands, and accumulates in f16 or in f32 throughout.
bool multiplies_f16(const Entry& entry);
// Whether structure_multiply can make every k count at the entry's sizes.
bool has_structure_data(const Entry& entry);
// Whether the precision bound of dense data is tight enough to tell a result from zero.
bool has_precision_data(const Entry& entry);

// Whether an all-zero output would fail.
bool rejects_zeros(const Expected& expected);
inline bool rejects_zeros(const Multiply& data) { return rejects_zeros(data.result); }

// Calls `draw` until `rejects_zeros` holds for its data, since the terms of a tiny product may well cancel.
// If that never happens, the judge refuses the last draw.
template <class Draw>
auto draw_until_nonzero(Draw draw) {
  auto drawn = draw();
  for (int tries = 1; tries < 64 && !rejects_zeros(drawn); ++tries) drawn = draw();
  return drawn;
}

// Where each batch of an operand lies.
struct Batched {
  Placement first;
  size_t stride = 0;  // In bytes.

  [[nodiscard]] Placement batch(uint32_t index) const {
    return {first.layout, first.offset + (index * stride), first.stride};
  }
};

// Whether a matrix may be loaded and stored at any multiple of its own line length.
bool lines_may_abut(const MatrixType& type, Layout layout);

}  // namespace coopcheck
