#include <array>

#include "framework/model/rule_tables.hpp"

namespace coopcheck {
namespace {

using F = Feature;

constexpr std::string_view requirements = "Vulkan, Feature Requirements";
constexpr std::string_view properties2 = "Vulkan, vkGetPhysicalDeviceCooperativeMatrixProperties2EXT";
constexpr std::string_view conversions = "SPV_EXT_cooperative_matrix_maintenance1, Conversion Instructions";
constexpr std::string_view coordinate = "SPV_EXT_cooperative_matrix_maintenance1, OpCooperativeMatrixGetCoordinateEXT";
constexpr std::string_view arm_layout = "SPV_ARM_cooperative_matrix_layouts, Cooperative Matrix Layout";

// clang-format off
constexpr std::array maintenance1{
    Rule{"maintenance1.query.feature", requirements, "A device with the extension has cooperativeMatrixProperties2."},
    Rule{"maintenance1.query.enumerate", properties2, "The query counts and fills as the KHR one does.",
         {F::maintenance1_properties2}},
    Rule{"maintenance1.query.entries", properties2,
         "Each scope has f16, u8 and s8 entries at the default and a varying subgroup size, and one of powers of two.",
         {F::maintenance1_properties2}},
    Rule{"maintenance1.mul_add", "Vulkan, VkCooperativeMatrixProperties2EXT",
         "Each entry multiplies, at the subgroup and workgroup size that it was returned for.",
         {F::maintenance1_properties2}},
    Rule{"maintenance1.multiples", "Vulkan, VUID-RuntimeSpirv-cooperativeMatrixProperties2-13382 and 13383",
         "With flexible dimensions, each multiple of such an entry multiplies too.",
         {F::maintenance1_properties2, F::nv2_flexible_dimensions}},
    Rule{"maintenance1.reduce", "SPV_EXT_cooperative_matrix_maintenance1, OpCooperativeMatrixReduceEXT",
         "Float and integer accumulators are reduced by rows, by columns, as a whole, and in blocks of 2 by 2.",
         {F::maintenance1_reductions}},
    Rule{"maintenance1.per_element", "SPV_EXT_cooperative_matrix_maintenance1, OpCooperativeMatrixPerElementOpEXT",
         "The function gets each element, its row and column, and the extra arguments, and replaces the element.",
         {F::maintenance1_per_element_operations}},
    Rule{"maintenance1.convert.use", conversions,
         "An accumulator becomes an A or a B, and either of those an accumulator, with or without a change of type.",
         {F::maintenance1_conversions}},
    Rule{"maintenance1.convert.signedness", conversions, "Use and signedness can change in one conversion.",
         {F::maintenance1_conversions}, Multiplies::integers},
    Rule{"maintenance1.transpose", conversions,
         "An accumulator becomes an A or a B with rows and columns swapped, with or without a change of type.",
         {F::maintenance1_conversions}},
    Rule{"maintenance1.coordinates", coordinate,
         "Each component is the element at the row and column that the driver reports for it.",
         {F::maintenance1_get_coordinate}},
    Rule{"maintenance1.coordinates.real", coordinate,
         "Every index below the length has a row and a column within the matrix.", {F::maintenance1_get_coordinate}},
};

constexpr std::array qcom{
    Rule{"qcom.feature", requirements, "A device with the extension has cooperativeMatrixConversion."},
    Rule{"qcom.construct", "SPV_QCOM_cooperative_matrix_conversion, OpCompositeConstructCoopMatQCOM",
         "Invocation i's array becomes row i, or column i of a B. Arrays beyond the last line have no effect.",
         {F::qcom_conversion}},
    Rule{"qcom.extract", "SPV_QCOM_cooperative_matrix_conversion, OpCompositeExtractCoopMatQCOM",
         "Invocation i gets row i as an array, or column i of a B.", {F::qcom_conversion}},
    Rule{"qcom.bitcast", "SPV_QCOM_cooperative_matrix_conversion, OpBitCastArrayQCOM",
         "An array keeps its bits as one of another element type.", {F::qcom_conversion}},
    Rule{"qcom.sub_array", "SPV_QCOM_cooperative_matrix_conversion, OpExtractSubArrayQCOM",
         "Element i of the result is element start + i of the source.", {F::qcom_conversion}},
    policy({"qcom.packing_order", "SPV_QCOM_cooperative_matrix_conversion, Instructions",
            "As in OpBitcast, the first narrow value of a 32-bit word is in its lowest bits.", {F::qcom_conversion}}),
};

constexpr std::array bfloat16{
    Rule{"bfloat16.feature", requirements,
         "A device with the extension has shaderBFloat16Type, and matrices or dot products of it."},
    Rule{"bfloat16.matrix", "SPV_KHR_bfloat16, BFloat16CooperativeMatrixKHR",
         "Matrices of bf16 are loaded, stored and multiplied as others are.", {F::bfloat16_matrix}},
    Rule{"bfloat16.convert", "SPV_KHR_bfloat16, Conversion Instructions",
         "A conversion to or from bf16 goes by way of f32, to which bf16 widens exactly.", {F::bfloat16_matrix}},
};

constexpr std::array float8{
    Rule{"float8.feature", requirements, "A device with the extension has shaderFloat8."},
    Rule{"float8.matrix", "SPV_EXT_float8, Float8CooperativeMatrixEXT",
         "Matrices of E4M3 and E5M2 are loaded, stored, multiplied and converted as others are.", {F::float8_matrix}},
    Rule{"float8.saturate", "SPV_EXT_float8, SaturatedToLargestFloat8NormalConversionEXT",
         "A saturating conversion makes the largest finite value of one that is too large.", {F::float8_matrix}},
    Rule{"float8.overflow", "SPV_EXT_float8, Conversion Instructions",
         "Without saturation, a value that is too large becomes NaN in E4M3, and an infinity in E5M2.",
         {F::float8_matrix}},
    Rule{"float8.subnormals", "Vulkan, Precision and Operation of SPIR-V Instructions",
         "A conversion to f16 keeps an fp8 subnormal.", {F::float8_matrix}},
};

constexpr std::array untyped{
    Rule{"untyped.access", "SPV_KHR_untyped_pointers, Modifications to SPV_KHR_cooperative_matrix",
         "A matrix is loaded and stored through an untyped pointer, and its stride then counts bytes.",
         {F::untyped_pointers}},
};

constexpr std::array explicit_layout{
    Rule{"explicit_layout.alias", "SPV_KHR_workgroup_memory_explicit_layout",
         "Shared blocks lie at the offsets that they declare and alias one another, also for matrix loads and stores.",
         {F::explicit_shared_layout}},
};

constexpr std::array replicated{
    Rule{"replicated.fill", "SPV_EXT_replicated_composites, Instructions",
         "A replicated constant, specialization constant or value fills a matrix, or an array of matrices.",
         {F::replicated_composites}},
};

constexpr std::array pipeline_robustness{
    Rule{"pipeline_robustness.buffers", "Vulkan, VkPipelineRobustnessCreateInfo",
         "Robustness that a pipeline asks for covers matrices as the device's does.",
         {F::matrix_robust_buffer_access, F::pipeline_robustness}},
};

constexpr std::array arm_layouts{
    Rule{"arm.feature", requirements, "A device with the extension has cooperativeMatrixArmLayouts."},
    Rule{"arm.row_blocked", arm_layout,
         "RowBlockedInterleavedARM has blocks of 4 rows by 16 bytes in row-major order, interleaved by words.",
         {F::cooperative_matrix, F::arm_layouts}},
    Rule{"arm.column_blocked", arm_layout, "ColumnBlockedInterleavedARM has the same blocks in column-major order.",
         {F::cooperative_matrix, F::arm_layouts}},
};

constexpr std::array wide_indexing{
    Rule{"indexing64.offsets", "Vulkan, 64-Bit Indexing",
         "With 64-bit indexing, the offset of a matrix or of a tensor's element can exceed 4 GiB.",
         {F::shader_64bit_indexing}},
};

constexpr std::array split_barrier{
    Rule{"split_barrier.order", "SPV_EXT_split_barrier, Instructions",
         "What all did before they arrived is ordered before what follows the wait, also with matrices in between.",
         {F::split_barrier}},
};

constexpr std::array float_controls2{
    untested({"float_controls2.fast_math", "Vulkan, Precision and Operation of SPIR-V Instructions",
              "FPFastMathMode and FPFastMathDefault say what an optimizer may assume of an operation."},
             "coopcheck does not enable the extension."),
};

constexpr std::array microscaling{
    untested({"microscaling.matrix", "Vulkan, VkComponentTypeKHR", "Entries of 4-bit, 6-bit and MX types multiply."},
             "coopcheck does not know these types. `coopcheck devices` lists their entries as unknown, as it does "
             "those that mix integers with floats, for which SPIR-V defines no multiply."),
};

constexpr std::array legacy{
    Rule{"nv.mul_add", "SPV_NV_cooperative_matrix, OpCooperativeMatrixMulAddNV",
         "Each entry of the older extension is loaded in both layouts, multiplied and stored.", {F::nv_cooperative_matrix}},
    Rule{"nv.matrix", "SPV_NV_cooperative_matrix, Instructions",
         "Its matrices are filled, converted, calculated with, and read and written by components.",
         {F::nv_cooperative_matrix}},
};

constexpr std::array vectors{
    untested({"nv.vector", "Vulkan, Cooperative Vectors", "A cooperative vector is multiplied by a matrix in memory."},
             "It has no cooperative-matrix type or instruction."),
};
// clang-format on

}  // namespace

std::vector<RuleTable> other_rules() {
  constexpr FeatureSet matrices{F::cooperative_matrix};
  return {{"VK_EXT_cooperative_matrix_maintenance1", {}, maintenance1},
          {"VK_QCOM_cooperative_matrix_conversion", {}, qcom},
          {"VK_KHR_shader_bfloat16", matrices, bfloat16},
          {"VK_EXT_shader_float8", matrices, float8},
          {"VK_KHR_shader_untyped_pointers", matrices, untyped},
          {"VK_KHR_workgroup_memory_explicit_layout", matrices, explicit_layout},
          {"VK_EXT_shader_replicated_composites", matrices, replicated},
          {"VK_EXT_pipeline_robustness", matrices, pipeline_robustness},
          {"VK_ARM_cooperative_matrix_layouts", {}, arm_layouts},
          {"VK_EXT_shader_split_barrier", matrices, split_barrier},
          {"VK_EXT_shader_64bit_indexing", matrices, wide_indexing},
          {"VK_KHR_shader_float_controls2", matrices, float_controls2},
          {"VK_EXT_shader_ocp_microscaling_types", matrices, microscaling},
          {"VK_NV_cooperative_matrix", {}, legacy},
          {"VK_NV_cooperative_vector", {}, vectors}};
}

}  // namespace coopcheck
