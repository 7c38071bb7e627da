#include "framework/shader/module_info.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <algorithm>
#include <glslang/SPIRV/spirv.hpp11>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "framework/model/device/multiples.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

using Operands = std::span<const uint32_t>;
using spv::Op;

struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t matrix_bytes = 0;  // Of subgroup scope. Matrices add nothing to the size.
};

class Inspector {
 public:
  ModuleInfo read(const Spirv& module) && {
    for_each_instruction(module, [this](uint32_t number, Operands operands) {
      const auto opcode = static_cast<Op>(number);
      read_declaration(opcode, operands);
      read_type(opcode, operands);
      bool has_result = false;
      bool has_type = false;
      spv::HasResultAndType(opcode, &has_result, &has_type);
      if (has_type && matrices_.contains(operands[0])) matrices_.emplace(operands[1], matrices_.at(operands[0]));
    });
    for (size_t i = 0; i < size_ids_.size(); ++i) info_.workgroup_size.at(i) = constants_[size_ids_[i]];
    return std::move(info_);
  }

 private:
  void read_declaration(Op opcode, Operands operands) {
    switch (opcode) {
      case Op::OpCapability: info_.capabilities.push_back(operands[0]); break;
      case Op::OpExtension: info_.extensions.push_back(text_in(operands)); break;
      case Op::OpMemberDecorate:
        if (static_cast<spv::Decoration>(operands[2]) == spv::Decoration::Offset)
          offsets_[{operands[0], operands[1]}] = operands[3];
        break;
      case Op::OpExecutionMode:
      case Op::OpExecutionModeId: read_mode(operands); break;
      case Op::OpDecorate: read_decoration(operands); break;
      case Op::OpConstant: constants_[operands[1]] = operands[2]; break;
      case Op::OpConstantComposite:
        if (operands[1] == size_built_in_) size_ids_.assign(operands.begin() + 2, operands.end());
        break;
      case Op::OpSpecConstant:
      case Op::OpSpecConstantTrue:
      case Op::OpSpecConstantFalse:
      case Op::OpSpecConstantOp: info_.has_specialization_constants = true; break;
      case Op::OpVariable: read_variable(operands, pointees_[operands[0]]); break;
      case Op::OpUntypedVariableKHR: read_variable(operands, operands.size() > 3 ? operands[3] : 0); break;
      case Op::OpCooperativeMatrixMulAddKHR: read_multiply(operands); break;
      case Op::OpCooperativeMatrixMulAddNV: read_nv_multiply(operands); break;
      default: break;
    }
  }

  void read_mode(Operands operands) {
    const auto mode = static_cast<spv::ExecutionMode>(operands[1]);
    if (mode == spv::ExecutionMode::LocalSize) std::ranges::copy(operands.subspan(2), info_.workgroup_size.begin());
    if (mode == spv::ExecutionMode::LocalSizeId) size_ids_.assign(operands.begin() + 2, operands.end());
    const auto* const control = std::ranges::find(float_controls, operands[1], &FloatControlInfo::execution_mode);
    if (control != float_controls.end()) info_.float_controls.emplace_back(control->control, operands[2]);
  }

  void read_decoration(Operands operands) {
    const auto decoration = static_cast<spv::Decoration>(operands[1]);
    if (decoration == spv::Decoration::Binding) bindings_[operands[0]] = operands[2];
    if (decoration == spv::Decoration::Block) blocks_.insert(operands[0]);
    if (decoration == spv::Decoration::BufferBlock) storage_blocks_.insert(operands[0]);
    if (decoration == spv::Decoration::ArrayStride) strides_[operands[0]] = operands[2];
    if (decoration == spv::Decoration::BuiltIn &&
        static_cast<spv::BuiltIn>(operands[2]) == spv::BuiltIn::WorkgroupSize) {
      size_built_in_ = operands[0];
    }
  }

  // Extents follow the storage buffer layout, which is how Vulkan counts shared memory.
  void read_type(Op opcode, Operands operands) {
    switch (opcode) {
      case Op::OpTypeBool: add_scalar(operands[0], Component::u32); break;
      case Op::OpTypeForwardPointer: extents_[operands[0]] = {8, 8}; break;
      case Op::OpTypeInt:
        add_scalar(operands[0], integer_component(operands[1] / 8, false));
        if (operands[2] != 0) signed_types_.insert(operands[0]);
        break;
      case Op::OpTypeFloat: add_scalar(operands[0], float_type(operands)); break;
      case Op::OpTypeVector: {
        const uint64_t lane = extents_[operands[1]].size;
        extents_[operands[0]] = {lane * operands[2], lane * (operands[2] == 2 ? 2 : 4)};
        break;
      }
      case Op::OpTypeMatrix: add_array(operands[0], extents_[operands[1]], operands[2]); break;
      case Op::OpTypeArray: add_array(operands[0], extents_[operands[1]], constants_[operands[2]]); break;
      case Op::OpTypeStruct: add_structure(operands); break;
      case Op::OpTypePointer:
        pointees_[operands[0]] = operands[2];
        extents_[operands[0]] = {8, 8};
        break;
      case Op::OpTypeCooperativeMatrixNV: {
        const Component type = scalars_.at(operands[1]);
        info_.nv_types.push_back({signed_types_.contains(operands[1]) ? integer_component(bytes_of(type), true) : type,
                                  Use::accumulator, constants_[operands[3]], constants_[operands[4]],
                                  static_cast<Scope>(constants_[operands[2]])});
        matrices_[operands[0]] = info_.nv_types.back();
        break;
      }
      case Op::OpTypeCooperativeMatrixKHR:
        info_.matrix_types.push_back({scalars_.at(operands[1]), static_cast<Use>(constants_[operands[5]]),
                                      constants_[operands[3]], constants_[operands[4]],
                                      static_cast<Scope>(constants_[operands[2]])});
        matrices_[operands[0]] = info_.matrix_types.back();
        if (info_.matrix_types.back().scope == Scope::subgroup)
          extents_[operands[0]].matrix_bytes = info_.matrix_types.back().bytes();
        break;
      default: break;
    }
  }

  void add_scalar(uint32_t id, Component type) {
    scalars_[id] = type;
    extents_[id] = {bytes_of(type), bytes_of(type)};
  }

  void add_array(uint32_t id, Extent element, uint32_t count) {
    extents_[id] = {(strides_.contains(id) ? strides_.at(id) : round_up(element.size, element.alignment)) * count,
                    element.alignment, element.matrix_bytes * count};
  }

  void add_structure(Operands operands) {
    Extent whole;
    for (uint32_t k = 0; k + 1 < operands.size(); ++k) {
      const Extent member = extents_[operands[k + 1]];
      const auto given = offsets_.find({operands[0], k});
      const uint64_t start = given != offsets_.end() ? given->second : round_up(whole.size, member.alignment);
      whole = {std::max(whole.size, start + member.size), std::max(whole.alignment, member.alignment),
               whole.matrix_bytes + member.matrix_bytes};
    }
    extents_[operands[0]] = {round_up(whole.size, whole.alignment), whole.alignment, whole.matrix_bytes};
  }

  void read_variable(Operands operands, uint32_t type) {
    const auto storage = static_cast<spv::StorageClass>(operands[2]);
    if (storage == spv::StorageClass::Workgroup) {
      const Extent extent = extents_[type];
      // Blocks in shared memory lie over each other.
      const uint64_t start = blocks_.contains(type) ? 0 : round_up(info_.shared_bytes, extent.alignment);
      info_.shared_bytes = std::max(info_.shared_bytes, start + extent.size);
    } else if (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private) {
      if (matrices_.contains(type)) return;
      info_.private_bytes = std::max(info_.private_bytes, extents_[type].size);
      info_.private_matrix_bytes = std::max(info_.private_matrix_bytes, extents_[type].matrix_bytes);
    } else if (storage == spv::StorageClass::PushConstant) {
      info_.pushed_bytes = extents_[type].size;
    } else if (bindings_.contains(operands[1])) {
      info_.binding_is_uniform[bindings_[operands[1]]] =
          storage == spv::StorageClass::Uniform && !storage_blocks_.contains(type);
    }
  }

  void read_multiply(Operands operands) {
    const uint32_t flags = operands.size() > 5 ? operands[5] : 0;
    const auto component = [&](uint32_t id, uint32_t signed_flag) {
      const Component type = matrices_.at(id).component;
      return is_float(type) ? type : integer_component(bytes_of(type), (flags & signed_flag) != 0);
    };
    const MatrixType a = matrices_.at(operands[2]);
    info_.multiplies.push_back({a.rows, matrices_.at(operands[3]).columns, a.columns, component(operands[2], 0x1),
                                component(operands[3], 0x2), component(operands[4], 0x4), component(operands[0], 0x8),
                                (flags & 0x10U) != 0, a.scope});
  }

  void read_nv_multiply(Operands operands) {
    const MatrixType a = matrices_.at(operands[2]);
    const MatrixType b = matrices_.at(operands[3]);
    info_.nv_multiplies.push_back({a.rows, b.columns, a.columns, a.component, b.component,
                                   matrices_.at(operands[4]).component, matrices_.at(operands[0]).component, false,
                                   a.scope});
  }

  ModuleInfo info_;
  std::unordered_set<uint32_t> signed_types_;
  std::unordered_map<uint32_t, uint32_t> constants_;
  std::unordered_map<uint32_t, uint32_t> bindings_;
  std::unordered_map<uint32_t, uint32_t> pointees_;
  std::unordered_map<uint32_t, Component> scalars_;
  std::unordered_map<uint32_t, Extent> extents_;
  std::unordered_map<uint32_t, MatrixType> matrices_;  // Both matrix types and values of them.
  std::unordered_set<uint32_t> blocks_;
  std::unordered_set<uint32_t> storage_blocks_;  // As SPIR-V 1.0 marks them.
  std::unordered_map<uint32_t, uint64_t> strides_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> offsets_;
  std::vector<uint32_t> size_ids_;
  uint32_t size_built_in_ = 0;
};

}  // namespace

Component float_type(std::span<const uint32_t> operands) {
  if (operands.size() == 2) {
    return operands[1] == 16 ? Component::f16 : (operands[1] == 32 ? Component::f32 : Component::f64);
  }
  switch (static_cast<spv::FPEncoding>(operands[2])) {
    case spv::FPEncoding::BFloat16KHR: return Component::bf16;
    case spv::FPEncoding::Float8E4M3EXT: return Component::e4m3;
    case spv::FPEncoding::Float8E5M2EXT: return Component::e5m2;
    default: throw UsageError("the shader has a float encoding that coopcheck does not know");
  }
}

ModuleInfo inspect_module(const Spirv& module) { return Inspector().read(module); }

}  // namespace coopcheck
