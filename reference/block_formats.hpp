#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "framework/model/dispatch.hpp"

// Quantised formats that keep a run of weights together with their scales. docs/kernels.md gives the layouts.
namespace coopcheck {

enum class BlockFormat : uint8_t { q4_0, q8_0, q6k };

struct BlockInfo {
  std::string_view name;
  uint32_t weights;
  uint32_t bytes;
  uint32_t scales;  // Each is a signed byte that serves `weights_per_scale` weights. Only Q6_K has any.
  int quant_end;    // Quants are in [-quant_end, quant_end).
};
inline constexpr uint32_t weights_per_scale = 16;

const BlockInfo& info_of(BlockFormat format);
inline std::string_view name_of(BlockFormat format) { return info_of(format).name; }

// A block's fields as numbers. Weight e is d · scales[e / 16] · quants[e], or d · quants[e] without scales.
struct Block {
  double d = 0;  // A value of f16.
  std::vector<int> scales;
  std::vector<int> quants;
};

// Throws SuiteError if the format cannot hold a field.
Bytes pack_block(BlockFormat format, const Block& block);
// The weights of consecutive blocks. Each is exact in f32, in whichever order its factors are multiplied.
// Throws SuiteError unless the blocks are whole.
std::vector<double> decode_blocks(BlockFormat format, std::span<const uint8_t> bytes);

}  // namespace coopcheck
