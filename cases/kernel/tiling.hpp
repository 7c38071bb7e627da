#pragma once

#include <functional>

#include "cases/kernel/operands.hpp"
#include "cases/kernel/staging.hpp"
#include "cases/support/family.hpp"
#include "cases/support/usual_entry.hpp"

// The host's side of shaders/kernel/tiled_product.glsl and tiled_operands.glsl.
namespace coopcheck {

// What one invocation moves into shared memory at a time.
struct Word {
  // What the buffers hold: such words, single components, or f32 vectors that the shader narrows to f16.
  enum class Source : uint8_t { words, components, f32 };

  std::string_view name;
  uint32_t typed_lanes = 0;   // It is a vector of the operand's type,
  uint32_t packed_bytes = 0;  // or else one of 32-bit integers.
  Source source = Source::words;

  [[nodiscard]] uint32_t lanes(const Entry& entry) const { return typed_lanes + (packed_bytes / bytes_of(entry.a)); }
};
inline constexpr Word uvec2_word{"uvec2", 0, 8};
inline constexpr Word uvec4_word{"uvec4", 0, 16};

// When the next slice of K is read: after the multiplies, or before them, into registers or into a second buffer.
struct Schedule {
  std::string_view name = "in_turn";
  bool prefetch = false;
  bool double_buffer = false;
};
inline constexpr Schedule prefetch_schedule{"prefetch", true};

struct Tiling {
  Word word = uvec2_word;
  Schedule schedule;
  bool specialized = false;  // Whether the tile and the schedule are specialization constants.
  Staging staging;

  // The most that is asked for on a GPU. A software device gets 2 subgroups with one accumulator each.
  uint32_t most_subgroups = 2;
  uint32_t most_accumulators = 2;

  [[nodiscard]] const Entry& entry() const { return staging.entry; }
  [[nodiscard]] uint32_t lanes() const { return word.lanes(entry()); }
  [[nodiscard]] uint32_t depth() const { return 2 * entry().k; }  // Of a slice of K.

  // With the largest staging of `entry` that fits the device, if any does.
  [[nodiscard]] std::optional<Tiling> fitted(const Capabilities& device, const Entry& entry) const;
  [[nodiscard]] Pipeline pipeline(const Capabilities& device, std::string shader) const;
};

// A tiling, and where its cases go. Their names start with the entry and the tile.
struct TiledCases {
  Tiling tiling;
  Cases cases;
};
// For the usual one of `entries` that `wanted` fits, and for `others` more.
std::vector<TiledCases> tiled_cases(const Capabilities& device, const Cases& cases, const Tiling& wanted,
                                    std::vector<Entry> entries, size_t others, Component operand = Component::f16);

// Sizes that end inside, at and just beyond a tile, with one slice of K and with several.
std::vector<SweepPoint> ragged_sweep(const Tiling& tiling);

// a·b + c for structure data, in the entry's types at any sizes.
Expected structure_product(const Entry& entry, const Matrix& a, const Matrix& b, const Matrix& c);
Expected structure_product(const Entry& entry, const Matrix& a, const Matrix& b);
// Structure data whose result is a·b alone.
Multiply draw_product(const Entry& entry, const Sizes& sizes, Random& random);

// Element (i, j) is element `from(i, j)` of `source`, counted row by row.
Expected rearranged(const Expected& source, const Grid<size_t>& from);

// Each row is followed by a word that must not be used.
Buffer operand_rows(const Tiling& tiling, std::string name, const Matrix& rows);
// Buffers 0 to 2: `a`, the transpose of `b`, and `r`. `more` follows the sizes in the push constants.
Dispatch tiled_dispatch(const Tiling& tiling, const Sizes& sizes, Multiply data,
                        const std::vector<uint64_t>& more = {});

}  // namespace coopcheck
