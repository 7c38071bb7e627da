#include <array>

#include "framework/model/rule_tables.hpp"

namespace coopcheck {
namespace {

using F = Feature;
using enum Multiplies;

constexpr std::string_view properties = "Vulkan, VkCooperativeMatrixPropertiesKHR";
constexpr std::string_view indexing = "Vulkan, Buffer Indexing Calculations";
constexpr std::string_view float_controls = "Vulkan, Precision and Operation of SPIR-V Instructions";
constexpr std::string_view precision = "Vulkan, Precision of Individual Operations";
constexpr std::string_view specialization = "SPIR-V, Specialization";
constexpr std::string_view terms = "SPV_KHR_cooperative_matrix, Terms";
constexpr std::string_view matrix_type = "SPV_KHR_cooperative_matrix, OpTypeCooperativeMatrixKHR";
constexpr std::string_view layout = "SPV_KHR_cooperative_matrix, Cooperative Matrix Layout";
constexpr std::string_view load_and_store = "SPV_KHR_cooperative_matrix, Memory Instructions";
constexpr std::string_view mul_add = "SPV_KHR_cooperative_matrix, OpCooperativeMatrixMulAddKHR";
constexpr std::string_view arithmetic = "SPV_KHR_cooperative_matrix, Arithmetic Instructions";
constexpr std::string_view conversion = "SPV_KHR_cooperative_matrix, Conversion Instructions";

constexpr FeatureSet robust{F::matrix_robust_buffer_access, F::robust_buffer_access};
constexpr FeatureSet robust2{F::matrix_robust_buffer_access, F::robust_buffer_access, F::robust_buffer_access2};

// clang-format off
constexpr std::array queries{
    Rule{"khr.query.enumerate", "Vulkan, vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR",
         "The query counts its entries, fills no more than the array holds, and says VK_INCOMPLETE if some are left."},
    Rule{"khr.query.feature", "Vulkan, Feature Requirements", "A device with the extension has cooperativeMatrix."},
    Rule{"khr.query.other_features", "Vulkan, Feature Requirements",
         "The device has what Vulkan 1.3 requires, and what the extensions for shader objects and long vectors do."},
    Rule{"khr.query.core_limits", "Vulkan, Limit Requirements",
         "The limits on subgroups, workgroups and buffers reach those of Vulkan 1.3."},
    Rule{"khr.query.stages", "Vulkan, cooperativeMatrixSupportedStages", "Compute is the one supported stage."},
    Rule{"khr.query.power_of_two", properties, "In some entry, M, N and K are all powers of two."},
    Rule{"khr.query.scope", properties, "Without cooperativeMatrixWorkgroupScope, every entry has subgroup scope."},
    policy({"khr.query.usable", properties,
            "No entry is empty, absurdly large, impossible to align, or short of a feature that its shaders need."}),
};

constexpr std::array shaders{
    Rule{"khr.load.address", layout,
         "A load takes row or column i from consecutive elements that start i strides after the pointer."},
    Rule{"khr.load.short_stride", layout, "A load's stride may be shorter than a line, and 0 repeats one line."},
    Rule{"khr.store.address", layout,
         "A store puts row or column i in consecutive elements that start i strides after the pointer."},
    Rule{"khr.store.only_elements", "Vulkan, Cooperative Matrix Memory Access",
         "A store changes no byte before, between or after its lines."},
    Rule{"khr.memory.pointee", load_and_store,
         "The array may be of any scalar or vector type. The stride counts its elements, and no bits are converted."},
    Rule{"khr.memory.stride_type", load_and_store, "The stride may have any integer type."},
    Rule{"khr.memory.operands", load_and_store,
         "Volatile, Aligned, Nontemporal and NonPrivatePointer do not change what is loaded or stored."},
    Rule{"khr.memory.buffer_address", load_and_store, "The pointer may be a buffer's device address.",
         {F::buffer_device_address}},
    Rule{"khr.memory.shared", load_and_store, "The pointer may lead into any array in shared memory."},
    Rule{"khr.memory.all_shared", "Vulkan, VUID-RuntimeSpirv-Workgroup-06530",
         "A shader with matrices may take all of the shared memory that is not said to be reserved."},
    Rule{"khr.memory.barrier", "Vulkan, Cooperative Matrix Memory Access",
         "A barrier orders matrix loads and stores against other invocations' accesses, and makes them visible."},
    Rule{"khr.memory.variable_pointer", "SPIR-V, Variable Pointers",
         "A pointer into a storage buffer may be chosen or offset at run time.", {F::variable_pointers_storage_buffer}},
    Rule{"khr.memory.shared_variable_pointer", "SPIR-V, Variable Pointers",
         "A pointer into shared memory may be chosen at run time.", {F::variable_pointers}},
    Rule{"khr.memory.array_stride", load_and_store, "An ArrayStride on the pointer's type plays no part."},
    Rule{"khr.address.beyond_2gib", indexing,
         "Offsets within a buffer reach up to 4 GiB, and are not taken as signed."},
    Rule{"khr.address.beyond_4gib", indexing, "An offset is added to a buffer's device address in 64 bits.",
         {F::buffer_device_address}},

    Rule{"khr.robust.level1", "Vulkan, Robust Buffer Access",
         "An access within the range works. One beyond it does not fault, and touches no other buffer.", robust},
    untested({"khr.robust.level1_values", "Vulkan, Robust Buffer Access",
              "A load beyond the range gives zeros, or values from the memory that the buffer is bound to.", robust},
             "The driver may round that memory up with bytes that nobody knows, so no value is surely wrong."),
    Rule{"khr.robust.level2_load", "Vulkan, Robust Buffer Access 2",
         "Elements beyond the range load as zero. Dropping a whole matrix that straddles the end draws a warning.",
         robust2},
    Rule{"khr.robust.level2_store", "Vulkan, Robust Buffer Access 2",
         "Elements beyond the range are not stored. Dropping a whole matrix that straddles the end draws a warning.",
         robust2},

    Rule{"khr.mul_add.product", mul_add, "Every advertised entry computes A * B + C."},
    policy({"khr.mul_add.float_bounds", precision,
            "A float multiply-add keeps every term, and errs no more than a sum at the accumulator's precision can.",
            {}, floats}),
    Rule{"khr.mul_add.wrap", mul_add, "An integer result is the low bits of the exact one.", {}, integers},
    Rule{"khr.mul_add.saturate", mul_add, "With SaturatingAccumulation, the sum saturates once, as C is added.", {},
         saturating},
    Rule{"khr.mul_add.signedness", "SPV_KHR_cooperative_matrix, Cooperative Matrix Operands",
         "The instruction's flags say which operands are signed, whatever their types say.", {}, integers},
    Rule{"khr.mul_add.operands", mul_add, "An operand may be any matrix value, and is unchanged by the multiply."},

    Rule{"khr.arithmetic.integer", arithmetic,
         "Integer matrices add, subtract, multiply, divide, negate and scale by element, wrapping at each step.", {},
         integers},
    Rule{"khr.arithmetic.float", arithmetic,
         "Float matrices add, subtract, multiply, divide, negate and scale by element, as precisely as scalars do.", {},
         floats},
    Rule{"khr.arithmetic.signedness", "SPIR-V, Unsigned Versus Signed Integers",
         "In a conversion, division or negation, the opcode gives the signedness, whatever the types say.", {},
         integers},
    Rule{"khr.convert.value", conversion, "Each element is converted as a scalar would be, and keeps its place."},
    Rule{"khr.convert.overflow", precision,
         "Where infinities are heeded, a value too large for a float type becomes one, or the largest finite value.",
         {}, floats},
    Rule{"khr.convert.bitcast", conversion, "A bitcast between integers of one width keeps each element's bits.", {},
         integers},

    Rule{"khr.float.rte", precision, "RoundingModeRTE rounds arithmetic and conversions to the nearest even value.", {},
         floats},
    Rule{"khr.float.rtz", precision, "RoundingModeRTZ rounds arithmetic and conversions toward zero.", {}, floats},
    Rule{"khr.float.denorm_preserve", float_controls,
         "DenormPreserve keeps the subnormal operands and results of arithmetic and conversions, division apart.", {},
         floats},
    Rule{"khr.float.denorm_flush", float_controls,
         "DenormFlushToZero makes zero of a subnormal result of arithmetic or a conversion.", {}, floats},
    Rule{"khr.float.special_values", float_controls,
         "SignedZeroInfNanPreserve makes arithmetic and conversions heed infinities, NaN and the sign of zero.", {},
         floats},
    Rule{"khr.float.move_subnormals", float_controls, "A load or a store never flushes a subnormal.", {}, floats},
    Rule{"khr.float.move_special_values", float_controls,
         "Under SignedZeroInfNanPreserve, a load or a store keeps infinities, NaN and the sign of zero.", {}, floats},

    Rule{"khr.composite.fill", "SPV_KHR_cooperative_matrix, Composite Instructions",
         "A matrix that is made of one scalar, constant or not, has it in every element."},
    Rule{"khr.composite.length", "SPV_KHR_cooperative_matrix, OpCooperativeMatrixLengthKHR",
         "Each element is among the components that some invocation can reach."},
    Rule{"khr.composite.component", terms,
         "A component can be read and written by index, also by one that differs between invocations."},
    Rule{"khr.composite.divergent", "SPV_KHR_cooperative_matrix, Issues",
         "A single component may be accessed in divergent control flow."},
    Rule{"khr.composite.value", "SPV_KHR_cooperative_matrix, Universal Validation Rules",
         "A matrix is a value that local and global variables, arrays, structures and parameters can hold."},
    Rule{"khr.composite.instructions", terms,
         "What works on any composite works on a matrix: null constants, extract, insert, copy, select and phi."},

    Rule{"khr.specialization.types", matrix_type, "A matrix's sizes and use may be specialization constants."},
    Rule{"khr.specialization.operands", specialization,
         "A layout, offset, stride or scalar takes the specialized value, and not the default."},
    Rule{"khr.specialization.arrays", specialization,
         "A shared or local array has the length that specialization gives it, also through an expression."},
    Rule{"khr.specialization.workgroup_size", specialization,
         "The workgroup has the size that specialization gives it."},
    Rule{"khr.specialization.control_flow", specialization,
         "Loop bounds and the choice between paths follow the specialized values."},

    Rule{"khr.program.control_flow", matrix_type,
         "Matrices work in any branch or loop that is uniform within their scope."},
    Rule{"khr.program.uniform_operands", load_and_store,
         "An operand need only be the same within the scope at run time, wherever it comes from."},
    policy({"khr.program.live_matrices", matrix_type,
            "Any number of matrices may be live, and each may be used again."}),
    policy({"khr.program.size", mul_add,
            "Results stay right in large arrays of accumulators, long unrolled chains and products of production size."}),
    Rule{"khr.program.other_features", terms,
         "Subgroup operations, atomics, barriers and other compute features work while matrices are live."},
    Rule{"khr.program.scalar", float_controls,
         "A kernel's scalar code is as precise as Vulkan demands. This is the control, with no matrices."},
    Rule{"khr.program.subgroups", properties,
         "An entry holds at every subgroup size, and in every shape of workgroup."},
    Rule{"khr.program.creation", "Vulkan, Pipeline Cache and Shader Objects",
         "A shader means the same in each SPIR-V version, from a cache, as a shader object, and with robustness on."},
    Rule{"khr.program.queues", "Vulkan, Queue Family Properties",
         "Matrices work in each queue family that has compute."},
};
// clang-format on

}  // namespace

std::vector<RuleTable> khr_rules() {
  constexpr std::string_view extension = "VK_KHR_cooperative_matrix";
  return {{extension, {}, queries}, {extension, {F::cooperative_matrix}, shaders}};
}

}  // namespace coopcheck
