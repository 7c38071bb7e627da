#pragma once

#include <vector>

#include "framework/model/device/random.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/dispatch.hpp"

// Operands for shaders that choose at run time which tiles they multiply, and how often.
namespace coopcheck {

// The numbers of an A tile and a B tile.
struct Term {
  uint32_t a = 0;
  uint32_t b = 0;
};

// The most products that one sum of the entry can take and still be judged as structure data.
uint32_t longest_chain(const Entry& entry);

// The entries that can add `steps` products to their own result.
std::vector<Entry> chainable(std::vector<Entry> entries, uint32_t steps);

// Floats are whole numbers. Any C plus any `steps` products stays within the structure limit, and does not saturate.
struct ChainOperands {
  // Which operand may have zeros. A shader may replace the other by a matrix of ones, and count that as one step.
  enum class Sparse : uint8_t { a, b };

  ChainOperands(const Entry& multiply, uint32_t tiles, uint32_t steps, Random& random, Sparse sparse = Sparse::a);

  // c[start] plus the products. Without any, C must have the result's type.
  [[nodiscard]] Expected sum(uint32_t start, const std::vector<Term>& terms) const;
  // The buffers of shaders/support/chain.glsl: its three inputs, or all four.
  [[nodiscard]] std::vector<Buffer> inputs() const;
  [[nodiscard]] std::vector<Buffer> buffers_with(std::vector<Expected> results) const;

  Entry entry;
  std::vector<Matrix> a;
  std::vector<Matrix> b;
  std::vector<Matrix> c;
};

}  // namespace coopcheck
