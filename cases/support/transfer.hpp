#pragma once

#include "cases/support/placement.hpp"
#include "framework/model/family.hpp"

// One load or one store under test. The matrix comes from, or goes to, another buffer in the plain form, so that a
// fault that loads and stores share cannot cancel out.
namespace coopcheck {

enum class Direction : uint8_t { load, store };
enum class Memory : uint8_t { buffer, address, shared };
inline constexpr std::array memories{Memory::buffer, Memory::address, Memory::shared};

std::string_view name_of(Direction direction);
std::string_view name_of(Memory memory);

// The element type of the array that the instruction points into. Offsets and strides count these.
struct Pointee {
  Component scalar{};
  uint32_t lanes = 1;

  [[nodiscard]] size_t bytes() const { return size_t{bytes_of(scalar)} * lanes; }
  bool operator==(const Pointee&) const = default;
};

std::string name_of(Pointee pointee);  // u32, f16x4

struct Transfer {
  Direction direction{};
  MatrixType type;
  Layout layout{};
  Memory memory{};
  Pointee pointee{type.component};

  // The least step, in bytes, by which the offset or the stride may change.
  [[nodiscard]] size_t step() const;
  [[nodiscard]] size_t least_stride() const { return round_up(line_bytes(type, layout), step()); }
};

// Where the matrix lies, and how that is named. The buffer ends with the matrix unless `slack` bytes follow.
struct NamedPlacement {
  std::string name;
  size_t offset = 0;
  size_t stride = 0;
  size_t slack = 0;
  uint32_t descriptor_offset = 0;
  Tier tier = Tier::quick;
  const char* disputed = "";
};

// Strides from the least to the very large, offsets of the element and of the descriptor, and both at once.
std::vector<NamedPlacement> padded_placements(const Transfer& transfer, const Limits& limits);
// Strides shorter than a line, which only loads may have.
std::vector<NamedPlacement> overlapped_placements(const Transfer& transfer);

// Adds a case for each placement that fits the memory.
void add_transfers(const Capabilities& device, const Cases& cases, const Transfer& transfer,
                   const std::vector<NamedPlacement>& placements);

}  // namespace coopcheck
