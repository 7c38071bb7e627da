#pragma once

#include "framework/model/device/random.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/expected.hpp"

// Input data. Floats are finite, normal and not -0, since the specifications promise nothing for the others.
namespace coopcheck {

// For moves. The values exercise every bit and are never zero. None repeats before the type has run out of them.
Matrix distinct_values(Component type, uint32_t rows, uint32_t columns, Random& random);
inline Matrix distinct_values(const MatrixType& type, Random& random) {
  return distinct_values(type.component, type.rows, type.columns, random);
}

// Any bit patterns, with the extremes of the type more likely than chance would make them.
Matrix full_range_integers(Component type, uint32_t rows, uint32_t columns, Random& random);

// Whole multiples of `unit`, from 1 to `most` of them, with either sign.
Reals small_multiples(uint32_t rows, uint32_t columns, uint32_t most, double unit, Random& random);

// Values of either sign with full fractions, whose magnitudes are in [2^low, 2^high].
Matrix dense_floats(Component type, uint32_t rows, uint32_t columns, int low, int high, Random& random);

// The inputs of a·b + c, and the result. In the functions below, the entry's m, n and k may be any sizes.
struct Multiply {
  Matrix a;
  Matrix b;
  Matrix c;
  Expected result;
};

// The unit of structure_multiply's float products and sums.
inline constexpr double structure_unit = 0.25;

// Data in which any dropped, doubled or misplaced term shows: structure data for floats, the full range for wrapping
// integers, and for saturating ones as much of it as cannot saturate.
Multiply structure_multiply(const Entry& entry, Random& random);
// Dense data for a float entry.
Multiply precision_multiply(const Entry& entry, Random& random);

}  // namespace coopcheck
