#include <array>

#include "framework/model/rule_tables.hpp"

namespace coopcheck {
namespace {

using F = Feature;

constexpr std::string_view flexible = "Vulkan, VkCooperativeMatrixFlexibleDimensionsPropertiesNV";
constexpr std::string_view reduce = "SPV_NV_cooperative_matrix2, OpCooperativeMatrixReduceNV";
constexpr std::string_view per_element = "SPV_NV_cooperative_matrix2, OpCooperativeMatrixPerElementOpNV";
constexpr std::string_view transpose = "SPV_NV_cooperative_matrix2, OpCooperativeMatrixTransposeNV";
constexpr std::string_view addressing = "SPV_NV_cooperative_matrix2, Tensor Layout and View";
constexpr std::string_view clamp_mode = "SPV_NV_tensor_addressing, Tensor Clamp Mode";
constexpr std::string_view vector_decoder = "SPV_NV_cooperative_matrix_decode_vector, Memory Instructions";

constexpr FeatureSet tensors{F::nv2_tensor_addressing};
constexpr FeatureSet blocks{F::nv2_tensor_addressing, F::nv2_block_loads};

// clang-format off
constexpr std::array nv2{
    Rule{"nv2.query.enumerate", "Vulkan, vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV",
         "The query counts and fills as the KHR one does, and is empty without cooperativeMatrixFlexibleDimensions."},
    Rule{"nv2.query.feature", "Vulkan, Feature Requirements", "A device with the extension has one of its features."},
    Rule{"nv2.query.limits", "Vulkan, Limit Requirements",
         "Workgroups and dimensions can be large enough, and at most half of shared memory is reserved."},
    Rule{"nv2.query.granularity", flexible, "Every granularity is a power of two."},
    Rule{"nv2.flexible", flexible, "A matrix whose sides are multiples of a granularity obeys the KHR rules.",
         {F::nv2_flexible_dimensions}},
    Rule{"nv2.workgroup", "Vulkan, cooperativeMatrixWorkgroupScope",
         "A matrix of workgroup scope obeys the KHR rules, at every advertised workgroup size.",
         {F::nv2_workgroup_scope}},

    Rule{"nv2.reduce.lines", reduce,
         "Each row, each column or the whole is combined into one value, which fills its part of a result of any size.",
         {F::nv2_reductions}},
    Rule{"nv2.reduce.2x2", reduce, "Each aligned block of 2 by 2 is combined into one element.", {F::nv2_reductions}},
    Rule{"nv2.reduce.types", reduce, "Integer accumulators can be reduced too.", {F::nv2_reductions}, Multiplies::integers},
    untested({"nv2.reduce.bfloat16", reduce, "An accumulator of bf16 can be reduced.", {F::nv2_reductions, F::bfloat16_matrix}},
             "SPV_KHR_bfloat16 lists the instructions that may take the type, and a reduction is not among them."),
    Rule{"nv2.per_element.coordinates", per_element,
         "The function gets each element with its row and column, and its result takes the element's place.",
         {F::nv2_per_element_operations}},
    Rule{"nv2.per_element.arguments", per_element,
         "Extra scalars reach the function in order, and an extra matrix gives its element at the same place.",
         {F::nv2_per_element_operations}},
    Rule{"nv2.per_element.argument_types", per_element,
         "An extra argument may be of any type that a function takes, such as a vector, an aggregate or a pointer.",
         {F::nv2_per_element_operations}},
    Rule{"nv2.convert.use", "SPV_NV_cooperative_matrix2, Conversion Instructions",
         "An accumulator becomes an A or a B with each element in its place, with or without a change of type.",
         {F::nv2_conversions}},
    Rule{"nv2.transpose.elements", transpose, "An accumulator becomes a B with rows and columns swapped.",
         {F::nv2_conversions}},
    policy({"nv2.transpose.type", transpose, "A transpose to another float type converts the values.",
            {F::nv2_conversions}}),

    Rule{"nv2.tensor.address", addressing,
         "Elements fill the layout's span in row-major order, and its offsets and strides give their addresses.",
         tensors},
    Rule{"nv2.tensor.beyond_2gib", "Vulkan, Buffer Indexing Calculations",
         "Offsets within a tensor reach up to 4 GiB, and are not taken as signed.", tensors},
    Rule{"nv2.tensor.layout", "SPV_NV_tensor_addressing, Tensor Layout and View Instructions",
         "Dimensions imply packed strides, given strides replace those, and the offsets of slices add up.", tensors},
    Rule{"nv2.tensor.clamp", clamp_mode,
         "Outside the tensor, a load gives the clamp value, the edge, a repeat or a mirror image, as the mode says.",
         tensors},
    Rule{"nv2.tensor.dropped_store", clamp_mode, "With a clamp mode, a store drops what lies outside the tensor.",
         tensors},
    Rule{"nv2.tensor.view", addressing,
         "A view permutes the axes, and may give them dimensions and strides of its own, in any rank.", tensors},
    Rule{"nv2.tensor.clip", addressing,
         "Outside a view's clip rectangle, a load keeps the old element and a store writes nothing.", tensors},
    untested({"nv2.tensor.robust", "Vulkan, Robust Buffer Access",
              "Robust buffer access may cover tensor loads and stores.",
              {F::nv2_tensor_addressing, F::matrix_robust_buffer_access}},
             "Vulkan says when the plain loads and stores are checked, and is silent about these."),
    Rule{"nv2.block.address", addressing,
         "With block sizes, strides count blocks, and a block has one address.", blocks},
    Rule{"nv2.block.decoder", addressing,
         "A decoder gets the block's pointer, its coordinates and those within it, and returns the element.", blocks},
};

constexpr std::array decode_vector{
    Rule{"decode_vector.feature", "Vulkan, Feature Requirements",
         "A device with the extension has cooperativeMatrixDecodeVector and cooperativeMatrixBlockLoads."},
    Rule{"decode_vector.group", vector_decoder,
         "A vector decoder gets the first of an aligned group on the last axis, and its values fill the group.",
         {F::decode_vector}},
    Rule{"decode_vector.either", vector_decoder,
         "Every element comes from one of the two decoders.", {F::decode_vector}},
};
// clang-format on

}  // namespace

std::vector<RuleTable> nv2_rules() {
  return {{"VK_NV_cooperative_matrix2", {}, nv2}, {"VK_NV_cooperative_matrix_decode_vector", {}, decode_vector}};
}

}  // namespace coopcheck
