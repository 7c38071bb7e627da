#pragma once

#include "cases/kernel/sweep.hpp"

// The host's side of shaders/kernel/staged_product.glsl.
namespace coopcheck {

// How a workgroup covers its tile of the output.
struct Staging {
  Entry entry;
  uint32_t subgroups = 0;     // Each owns a band of tokens,
  uint32_t accumulators = 0;  // and keeps this many matrices side by side.

  [[nodiscard]] uint32_t tokens() const { return subgroups * entry.m; }
  [[nodiscard]] uint32_t rows() const { return accumulators * entry.n; }
  // Shrinks the longer side of a tile that has more than one matrix.
  void halve() { (accumulators == 1 || (subgroups > 1 && tokens() >= rows()) ? subgroups : accumulators) /= 2; }
  // For m tokens and n rows.
  [[nodiscard]] std::array<uint32_t, 3> workgroups(const Sizes& sizes, uint32_t batches = 1) const {
    return {tiles_in(sizes.n, rows()), tiles_in(sizes.m, tokens()), batches};
  }
};
std::string name_of(const Staging& staging);  // tile64x64

// One for each subgroup-scope entry that multiplies f16: `side` × `side` matrices, or as many as the device has room
// for. `side` is a power of two.
std::vector<Staging> stagings(const Capabilities& device, uint32_t side);

Pipeline staged_pipeline(const Capabilities& device, std::string shader, const Staging& staging);

}  // namespace coopcheck
