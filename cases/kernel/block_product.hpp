#pragma once

#include "cases/kernel/operands.hpp"
#include "reference/block_formats.hpp"

// The host's side of Y (m×n) = X (m×k) · Wᵀ, where X and Y are f32 and each row of W is a run of quantised blocks.
// It serves any shader with the bindings and push constants of shaders/kernel/product_operands.glsl.
namespace coopcheck {

// What the sweeps take turns at.
inline constexpr std::array product_paddings{0U, 1U, 6U};

struct BlockProblem {
  BlockFormat format{};
  Sizes sizes;  // k is a multiple of the block's weights.
  // One is a multiple of the other, and the smaller side is broadcast.
  uint32_t weight_batches = 1;
  uint32_t activation_batches = 1;
  // The gap before each buffer's data, after each row and after each batch: in floats, and in f16s for the weights.
  uint32_t padding = 0;
  bool one_hot = false;  // A precision case that shows every weight, so m = k. Otherwise a structure case.
  Tier tier = Tier::full;

  [[nodiscard]] uint32_t batches() const { return std::max(weight_batches, activation_batches); }
};
Params params_of(const BlockProblem& problem);  // sparse/m1_n9_k256/w2_x1/pad3

// A sweep over the given numbers of tokens (m) and rows (n), and over blocks, batches and paddings.
// `arithmetic` gives the types in which the shader multiplies and adds.
std::vector<BlockProblem> block_problems(BlockFormat format, const Entry& arithmetic,
                                         const std::vector<uint32_t>& tokens, const std::vector<uint32_t>& rows);

// How a shader reaches its operands. Through tensors, each batch starts on a multiple of 16 bytes, and the gap after a
// row of weights is whole blocks.
enum class Reach : uint8_t { elements, tensors };

Dispatch block_dispatch(const BlockProblem& problem, const Entry& arithmetic, const std::array<uint32_t, 3>& workgroups,
                        Random& random, Reach reach = Reach::elements);

// Weights of any format, already in their buffer.
struct PlacedWeights {
  Bytes bytes;
  Batched place;
  uint32_t batches = 1;
};

// `x` and `y` have one element for each batch. The caller sets the workgroups.
Dispatch product_dispatch(PlacedWeights w, const std::vector<Reals>& x, std::vector<Expected> y, uint32_t padding,
                          Reach reach);

}  // namespace coopcheck
