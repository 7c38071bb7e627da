#pragma once

#include "framework/model/device/component.hpp"
#include "framework/shader/spirv_tools.hpp"

// glslang has no matrices of 64-bit components, and cannot load one from an array of them. So a shader whose macros
// name a 64-bit type is compiled with narrower types standing in, and the module is widened afterwards. In such a
// shader, 64-bit constants must be small whole numbers, and a buffer may hold 64-bit values only in an array.
namespace coopcheck {

// Widths in bits that the shader does not otherwise use; 0 where none is needed.
struct StandIns {
  uint32_t float_bits = 0;
  uint32_t integer_bits = 0;
  bool bfloat = false;  // The shader uses f16 and f32, so bf16 stands in for f64.
};

bool names_64_bit_types(const std::map<std::string, std::string>& defines);
// `source` has been preprocessed.
StandIns choose_stand_ins(std::string_view source);
// Adds the macros that rename the 64-bit types.
void define_stand_ins(StandIns stand_ins, std::map<std::string, std::string>& defines);
Spirv widened(const Spirv& module, StandIns stand_ins);

}  // namespace coopcheck
