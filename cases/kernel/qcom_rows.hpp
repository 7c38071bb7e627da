#pragma once

#include "cases/kernel/operands.hpp"

// The host's side of shaders/kernel/qcom_rows.glsl.
namespace coopcheck {

struct RowKernel {
  Entry entry;
  uint32_t subgroups = 0;

  [[nodiscard]] Pipeline pipeline(const Capabilities& device, std::string shader) const;
  [[nodiscard]] std::array<uint32_t, 3> workgroups(const Sizes& sizes) const;
  // A B operand, column-major and padded with zeros to whole tiles.
  [[nodiscard]] Buffer weights(std::string name, const Matrix& b) const;
  // Edge tiles, and more rows than one workgroup has. `third` chooses the padding.
  [[nodiscard]] std::vector<SweepPoint> sweep() const;
};

// Elements after each row of the matrices that invocations reach by themselves.
inline constexpr std::array row_paddings{0U, 1U, 5U};

// One for each entry whose A can be made of arrays, and whose one accumulator type can also be turned into them.
std::vector<RowKernel> row_kernels(const Capabilities& device);

// Row-major, with `padding` elements after each row.
Addresses padded_addresses(const Matrix& matrix, uint32_t padding);

}  // namespace coopcheck
