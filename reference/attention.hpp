#pragma once

#include "framework/model/device/shape.hpp"
#include "framework/model/expected.hpp"

// The oracle for one head of attention: softmax(scale·Q·Kᵀ + mask)·V, with the softmax in base 2.
namespace coopcheck {

// The mask is finite, since infinities are not promised. Even a visible key is biased, so that a key beyond the last,
// whose score is 0, would outweigh all others.
inline constexpr double visible_bias = -8;
inline constexpr double hidden_bias = -40;

struct Attention {
  Reals q;           // queries × depth. All three hold values of f16.
  Reals k;           // keys × depth
  Reals v;           // keys × depth
  Reals mask;        // queries × keys: one of the two biases. Every query sees some key.
  double scale = 1;  // A power of two.
};

struct Attended {
  Expected output;  // queries × depth, in f32
  Expected peaks;   // queries × 1: the largest masked score
};

// What a kernel may give if it takes `block` keys at a time, multiplies as `entry` does, and computes the softmax in
// f32. Either neighbour may come of each rounding, subnormals may be flushed, and sums may run in any order.
Attended attend(const Attention& head, const Entry& entry, uint32_t block);

// Whether `output` fails each query that drops any one visible key, sees any one hidden key, or sees one beyond the
// last.
bool shows_every_key(const Attention& head, const Expected& output);

}  // namespace coopcheck
