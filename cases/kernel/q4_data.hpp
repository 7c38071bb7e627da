#pragma once

#include "cases/kernel/operands.hpp"
#include "reference/q4_planes.hpp"

// Data for Y (m×n) = X (m×k) · Wᵀ, where X and Y are f32 and W is in 4-bit planes. The entry gives the types in which
// the shader multiplies and adds.
namespace coopcheck {

struct Q4Data {
  Bytes planes;
  Reals x;
  Expected result;
};

inline bool rejects_zeros(const Q4Data& data) { return rejects_zeros(data.result); }

// `wanted.k` groups, or fewer: few outputs have room for few groups, if every k is to contribute to structure data.
uint32_t q4_groups(const Entry& entry, const Sizes& wanted);

Q4Data q4_structure_data(const Entry& entry, const Sizes& sizes, Random& random);
// Precision data that shows every weight, so m = k.
Q4Data q4_one_hot_data(const Entry& entry, const Sizes& sizes, Random& random);
Q4Data q4_dense_data(const Entry& entry, const Sizes& sizes, Random& random);

}  // namespace coopcheck
