#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "framework/model/grid.hpp"

// The oracle for SPV_NV_tensor_addressing: which element of a tensor each element of a matrix is.
namespace coopcheck {

// The values are SPIR-V's.
enum class ClampMode : uint8_t { undefined, constant, to_edge, repeat, mirror };
inline constexpr std::array all_clamp_modes{ClampMode::undefined, ClampMode::constant, ClampMode::to_edge,
                                            ClampMode::repeat, ClampMode::mirror};

std::string_view name_of(ClampMode mode);

struct TensorAxis {
  uint32_t block = 1;
  uint32_t dimension = 0;
  uint32_t stride = 0;  // In blocks.
  int32_t offset = 0;
  uint32_t span = 0;
};

// Axis 0 is the outermost.
struct TensorLayout {
  ClampMode mode = ClampMode::undefined;
  std::vector<TensorAxis> axes;
};

struct TensorView {
  std::vector<uint32_t> permutation;
  bool has_dimensions = false;  // Without them, the extents are the layout's spans.
  std::vector<uint32_t> extents;
  std::vector<uint32_t> strides;
  uint32_t clip_row = 0;
  uint32_t clip_rows = UINT32_MAX;
  uint32_t clip_column = 0;
  uint32_t clip_columns = UINT32_MAX;
};

enum class Fate : uint8_t {
  addressed,
  clipped,  // A load keeps the old value, and a store drops it.
  outside,  // A load gives the clamp value, and a store drops it.
};

struct TensorElement {
  Fate fate = Fate::addressed;
  uint64_t index = 0;  // In components, or in blocks if there is a decoder.
  std::array<uint32_t, 5> block{};
  std::array<uint32_t, 5> in_block{};
};

// Throws SuiteError if an element is outside a tensor whose clamp mode is undefined.
Grid<TensorElement> locate_elements(const TensorLayout& layout, const std::optional<TensorView>& view, uint32_t rows,
                                    uint32_t columns, bool is_load);

// One more than the largest index in the tensor.
uint64_t index_count(const TensorLayout& layout);

}  // namespace coopcheck
