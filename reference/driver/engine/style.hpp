#pragma once

#include <span>

#include <map>
#include "framework/model/device/shape.hpp"
#include "reference/driver/engine/behaviour.hpp"
#include "reference/driver/engine/number.hpp"

namespace coopcheck::driver {

// Which invocation holds which element of a matrix.
enum class Spread : uint8_t { by_rows, by_columns, in_runs, scrambled, replicated, padded };

// How a floating-point multiply-add sums.
struct Summation {
  uint32_t fused = 0;          // Products in one step, after which the sum is rounded; 0 takes all at once.
  uint32_t fraction_bits = 0;  // Kept of each term, below the largest of its step; 0 keeps all.
  uint32_t fp8_fused = 0;      // If not 0, this and the next replace the two above for 8-bit inputs.
  uint32_t fp8_fraction_bits = 0;
  Rounding rounding = Rounding::nearest_even;         // To 32 bits.
  Rounding narrow_rounding = Rounding::nearest_even;  // To 16 bits.
  bool backwards = false;                             // From the last product to the first, and then C.
  bool pairwise = false;                              // A step is a tree of f32 additions.
  bool flush = false;
  bool rounds_products = false;
  // Only for bounds, and if not 0: the fraction bits that a device's sums of 32 bits are good for.
  int trusted_bits = 0;

  bool operator==(const Summation&) const = default;
};

// Where an access goes that is out of range under robustBufferAccess. Under robustBufferAccess2, it goes nowhere.
enum class Stray : uint8_t { nowhere, wraps, rest_of_buffer };
enum class SubgroupChoice : uint8_t { usual, smallest, largest };
enum class VectorDecoding : uint8_t { whole_groups, always, never, sometimes };

// Every choice that the specifications leave to the driver. The defaults are an ordinary, precise device.
struct Style {
  Spread spread = Spread::by_rows;
  Summation summation;
  std::map<Entry, Summation>
      summations;  // For these multiplies, which name no workgroup size, in place of the one above.
  FloatMode floats;
  bool bounds_keep_halves = false;  // Bounds leave no room for flushing a subnormal f16.
  bool approximate = false;         // Division and exponentials use some of the error that they are allowed.

  bool slow_integer_multiplies = false;

  SubgroupChoice subgroup_size = SubgroupChoice::usual;
  uint32_t time_slice = 0;  // Instructions, after which another subgroup runs; 0 runs each until it must wait.
  bool last_group_first = false;
  bool else_first = false;
  bool reversed_invocations = false;

  Stray stray = Stray::nowhere;
  bool stray_vectors_end_in_one = false;
  bool matrix_checked_whole = false;
  bool early_bounds = false;

  VectorDecoding vector_decoding = VectorDecoding::whole_groups;
  bool reduce_backwards = false;
  bool repeat_callbacks = false;
};

struct Variation {
  Trait trait;
  void (*apply)(Style&);
};

std::span<const Variation> engine_variations();
Style style_of(const Behaviour& behaviour);

}  // namespace coopcheck::driver
