#pragma once

#include <array>
#include <map>
#include <vector>

#include <string>
#include "framework/model/device/float_controls.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/device/work.hpp"
#include "framework/shader/spirv_tools.hpp"

namespace coopcheck {

// What a module asks of a device.
struct ModuleInfo {
  std::vector<uint32_t> capabilities;
  std::vector<std::string> extensions;
  std::vector<std::pair<FloatControl, uint32_t>> float_controls;  // With the width that each is declared for.
  std::array<uint32_t, 3> workgroup_size{};
  uint64_t shared_bytes = 0;
  uint64_t pushed_bytes = 0;
  // The most that any one array or structure in Function or Private storage holds: of plain data, and of matrices
  // that a subgroup shares.
  uint64_t private_bytes = 0;
  uint64_t private_matrix_bytes = 0;
  // Integer components are given as unsigned, since the signedness of a SPIR-V type plays no part in matching.
  std::vector<MatrixType> matrix_types;
  // Here, an integer is signed if the instruction's flag says so.
  std::vector<Entry> multiplies;
  // Those of SPV_NV_cooperative_matrix, whose signs are their types'. Each type is given as an accumulator.
  std::vector<MatrixType> nv_types;
  std::vector<Entry> nv_multiplies;
  std::map<uint32_t, bool> binding_is_uniform;
  bool has_specialization_constants = false;

  [[nodiscard]] uint32_t push_range() const {
    return pushed_bytes > push_constant_bytes ? most_push_constant_bytes : push_constant_bytes;
  }
};

// By the operands of an OpTypeFloat.
Component float_type(std::span<const uint32_t> operands);

// The module must be valid. Sizes that are still specialization constants read as 0.
ModuleInfo inspect_module(const Spirv& module);

}  // namespace coopcheck
