#pragma once

#include "cases/qcom/arrays.hpp"

// The conversions between a matrix and the arrays of a subgroup's invocations, each of which is one line of it.
namespace coopcheck {

enum class Trip : uint8_t { to_matrix, to_array, round_trip };
std::string_view name_of(Trip trip);

struct LineConversion {
  Trip trip{};
  MatrixType type;
  Component element{};  // Of the arrays: the type's component, or u32.

  // Whether an array element holds several components.
  [[nodiscard]] bool packs() const { return bytes_of(element) > bytes_of(type.component); }
};

// Every one that the device allows.
std::vector<LineConversion> line_conversions(const Capabilities& device, Trip trip);

// Adds the conversion in each spelling and workgroup shape.
void add_line_conversion(const Capabilities& device, const Cases& cases, const LineConversion& conversion,
                         Packing packing);

}  // namespace coopcheck
