#pragma once

#include <optional>
#include <string>

#include "framework/model/grid.hpp"

namespace coopcheck {

// What a structure case claims of its data. The judge checks the claim before a driver runs the case.
struct StructureClaim {
  Component accumulator{};
  double peak_units = 0;         // The largest |c| + Σ|a·b| of any element.
  double uncertainty_units = 0;  // The widest error that inexact inputs can cause in any element.
};

// An oracle's answer: the results that a correct driver may give for one matrix.
struct Expected {
  // The right answer. Unless `allowed` is given, only these bits pass.
  Matrix ideal;
  // If given, an element passes when its value is in this interval. With NaN for its ends, any NaN passes.
  Bounds allowed;
  // If given, an element that is allowed but outside this interval draws a warning.
  Bounds preferred;
  // If given, these bits pass too.
  Grid<uint64_t> alternative;
  // If not empty, an element that takes its alternative draws this warning.
  std::string alternative_warning;
  // True if the bounds are coopcheck's own, since the specification sets none.
  bool policy = false;
  std::optional<StructureClaim> structure;
};

}  // namespace coopcheck
