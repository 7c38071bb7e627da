#pragma once

#include "reference/driver/engine/decoder.hpp"

// Tensor layouts and views (SPV_NV_tensor_addressing), and where they put the elements of a matrix.
namespace coopcheck::driver {

// A value of either type has one slot for each word of its structure.
struct TensorLayout {
  Axes block;
  Axes dimension;
  Axes stride;
  Axes offset;
  Axes span;
  uint32_t clamp_value;
};

struct TensorView {
  Axes extent;
  Axes stride;
  uint32_t first_row;
  uint32_t rows;
  uint32_t first_column;
  uint32_t columns;
};

Type tensor_type(const Decoder& decoder, const Source& source);

// All that decides the addresses of one load or store.
struct Tensor {
  TensorLayout layout{};
  uint32_t rank = 0;
  spv::TensorClampMode clamp{};
  TensorView view{};
  uint32_t view_rank = 0;  // 0 if there is no view.
  Axes permutation{};
  uint32_t matrix_columns = 0;
  bool stores = false;
};

// `view_type` may be null. Diagnoses state that is undefined, not uniform, or would divide by zero.
Tensor read_tensor(Team team, const Type& layout_type, Slot layout, const Type* view_type, Slot view);

enum class Fate : uint8_t { addressed, clipped, outside };

struct TensorElement {
  const Tensor& tensor;
  Fate fate = Fate::addressed;
  std::array<int32_t, most_axes> wanted{};  // Before clamping.
  Axes at{};
};

TensorElement locate(const Tensor& tensor, uint32_t row, uint32_t column);
// Counted in blocks.
uint64_t index_of(const Tensor& tensor, const Axes& at);

// The arguments of one call of a decode function.
struct DecodeCall {
  const Tensor& tensor;
  uint32_t width;  // 1 for the scalar function.
  Cell address;
  uint32_t block_bytes;
  Axes block{};
  Axes in_block{};
};

// Which component of a vector call's result an element takes.
struct DecodedPart {
  uint32_t width;
  uint32_t component;
};

}  // namespace coopcheck::driver
