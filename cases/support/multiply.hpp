#pragma once

#include "cases/support/data.hpp"
#include "framework/model/family.hpp"

// One multiply-add under test.
namespace coopcheck {

// How A and B lie in memory. Drivers fold the load into the multiply, so each pair is another path.
struct OperandLayouts {
  Layout a = Layout::row_major;
  Layout b = Layout::row_major;
};

std::string name_of(OperandLayouts operands);  // row_col

Pipeline multiply_pipeline(const Capabilities& device, const Entry& entry, OperandLayouts operands = {});
// Buffers 0 to 3 hold A, B, C and the result. C and the result are in the plain form, as is a row-major operand.
Dispatch multiply_dispatch(const Entry& entry, Multiply data, OperandLayouts operands = {});

// Adds a case for each kind of data that the entry's types have.
void add_multiplies(const Cases& cases, const Pipeline& pipeline, const Entry& entry, OperandLayouts operands = {});

}  // namespace coopcheck
