#pragma once

#include "cases/support/transfer.hpp"
#include "reference/tensor.hpp"

// A tensor load or store under test, in two parts: the form, which is compiled in, and the geometry, which is data.
namespace coopcheck {

enum class Strides : uint8_t {
  implied,  // By the dimensions.
  given,    // At run time, and so are any block sizes.
  aligned,  // Given, with masks from which a compiler can tell that rows are aligned, as inference engines do.
};

enum class Extents : uint8_t { spans, dimensions, strided };

struct ViewForm {
  std::vector<uint32_t> permutation;
  Extents extents = Extents::spans;
  bool clipped = false;
};

enum class Decoder : uint8_t {
  none,
  hash,       // Of the block's contents and of both coordinate arrays.
  tell_tale,  // The same, but the vector decoder's values differ from the scalar one's.
  unpack,     // A block is one word that holds the elements.
};

struct TensorForm {
  Direction direction = Direction::load;
  uint32_t rank = 2;
  ClampMode mode = ClampMode::undefined;
  Strides strides = Strides::implied;
  Memory memory = Memory::buffer;
  std::optional<ViewForm> view;
  std::vector<uint32_t> blocks;  // Empty if the shader sets none.
  Decoder decoder = Decoder::none;
  uint32_t block_words = 1;   // The size of what a decoder points at.
  uint32_t vector_lanes = 0;  // 0 if there is no vector decoder.
};

// How the span lies against the tensor's edges. `ragged` is inside a tensor whose inner dimensions end within a block.
enum class Overhang : uint8_t { inside, before, beyond, around, outside, random, ragged };

// True if strides are implied by dimensions that can end within a block. Only `ragged` geometries then have such
// dimensions, so that a driver that rounds them the wrong way fails the same cases at every seed.
bool has_ragged_blocks(const TensorForm& form);

struct Geometry {
  TensorLayout layout;
  std::optional<TensorView> view;
  std::vector<int32_t> first_offsets;  // The shader slices twice; these are the first time's share of the offsets.
};

// A valid geometry: no address leaves the tensor, and a store maps no two elements to one address.
Geometry random_geometry(const MatrixType& type, const TensorForm& form, Overhang overhang, Random& random);

std::string_view name_of(Strides strides);
std::string_view name_of(Extents extents);
std::string_view name_of(Overhang overhang);

}  // namespace coopcheck
