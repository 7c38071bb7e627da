#include "framework/agent/feature_chain.hpp"

#include <cstring>
#include <set>

#include "framework/model/errors.hpp"

namespace coopcheck {

FeatureChain::FeatureChain(FeatureSet features) {
  std::set<void*> linked{&core_};
  for (const Feature feature : features.list()) {
    void* const structure = locate(feature).structure;
    if (!linked.insert(structure).second) continue;
    std::memcpy(static_cast<char*>(structure) + offsetof(VkBaseOutStructure, pNext), static_cast<void*>(&core_.pNext),
                sizeof(void*));
    core_.pNext = structure;
  }
}

FeatureChain::Slot FeatureChain::locate(Feature feature) {
  switch (feature) {
    case Feature::shader_float64: return {&core_, &core_.features.shaderFloat64};
    case Feature::shader_int64: return {&core_, &core_.features.shaderInt64};
    case Feature::shader_int16: return {&core_, &core_.features.shaderInt16};
    case Feature::robust_buffer_access: return {&core_, &core_.features.robustBufferAccess};
    case Feature::storage_16bit: return {&core11_, &core11_.storageBuffer16BitAccess};
    case Feature::variable_pointers_storage_buffer: return {&core11_, &core11_.variablePointersStorageBuffer};
    case Feature::variable_pointers: return {&core11_, &core11_.variablePointers};
    case Feature::storage_8bit: return {&core12_, &core12_.storageBuffer8BitAccess};
    case Feature::shader_float16: return {&core12_, &core12_.shaderFloat16};
    case Feature::shader_int8: return {&core12_, &core12_.shaderInt8};
    case Feature::scalar_block_layout: return {&core12_, &core12_.scalarBlockLayout};
    case Feature::subgroup_extended_types: return {&core12_, &core12_.shaderSubgroupExtendedTypes};
    case Feature::buffer_device_address: return {&core12_, &core12_.bufferDeviceAddress};
    case Feature::vulkan_memory_model: return {&core12_, &core12_.vulkanMemoryModel};
    case Feature::vulkan_memory_model_device_scope: return {&core12_, &core12_.vulkanMemoryModelDeviceScope};
    case Feature::subgroup_size_control: return {&core13_, &core13_.subgroupSizeControl};
    case Feature::compute_full_subgroups: return {&core13_, &core13_.computeFullSubgroups};
    case Feature::zero_initialize_workgroup_memory: return {&core13_, &core13_.shaderZeroInitializeWorkgroupMemory};
    case Feature::integer_dot_product: return {&core13_, &core13_.shaderIntegerDotProduct};
    case Feature::maintenance4: return {&core13_, &core13_.maintenance4};
    case Feature::robust_buffer_access2: return {&robustness2_, &robustness2_.robustBufferAccess2};
    case Feature::cooperative_matrix: return {&khr_, &khr_.cooperativeMatrix};
    case Feature::matrix_robust_buffer_access: return {&khr_, &khr_.cooperativeMatrixRobustBufferAccess};
    case Feature::bfloat16_type: return {&bfloat16_, &bfloat16_.shaderBFloat16Type};
    case Feature::bfloat16_dot_product: return {&bfloat16_, &bfloat16_.shaderBFloat16DotProduct};
    case Feature::bfloat16_matrix: return {&bfloat16_, &bfloat16_.shaderBFloat16CooperativeMatrix};
    case Feature::float8: return {&float8_, &float8_.shaderFloat8};
    case Feature::float8_matrix: return {&float8_, &float8_.shaderFloat8CooperativeMatrix};
    case Feature::nv2_workgroup_scope: return {&nv2_, &nv2_.cooperativeMatrixWorkgroupScope};
    case Feature::nv2_flexible_dimensions: return {&nv2_, &nv2_.cooperativeMatrixFlexibleDimensions};
    case Feature::nv2_reductions: return {&nv2_, &nv2_.cooperativeMatrixReductions};
    case Feature::nv2_conversions: return {&nv2_, &nv2_.cooperativeMatrixConversions};
    case Feature::nv2_per_element_operations: return {&nv2_, &nv2_.cooperativeMatrixPerElementOperations};
    case Feature::nv2_tensor_addressing: return {&nv2_, &nv2_.cooperativeMatrixTensorAddressing};
    case Feature::nv2_block_loads: return {&nv2_, &nv2_.cooperativeMatrixBlockLoads};
    case Feature::decode_vector: return {&decode_vector_, &decode_vector_.cooperativeMatrixDecodeVector};
    case Feature::qcom_conversion: return {&qcom_, &qcom_.cooperativeMatrixConversion};
    case Feature::maintenance1_properties2: return {&maintenance1_, &maintenance1_.cooperativeMatrixProperties2};
    case Feature::maintenance1_reductions: return {&maintenance1_, &maintenance1_.cooperativeMatrixReductions};
    case Feature::maintenance1_conversions: return {&maintenance1_, &maintenance1_.cooperativeMatrixConversions};
    case Feature::maintenance1_per_element_operations:
      return {&maintenance1_, &maintenance1_.cooperativeMatrixPerElementOperations};
    case Feature::maintenance1_get_coordinate: return {&maintenance1_, &maintenance1_.cooperativeMatrixGetCoordinate};
    case Feature::long_vector: return {&long_vector_, &long_vector_.longVector};
    case Feature::shader_object: return {&shader_object_, &shader_object_.shaderObject};
  }
  throw SuiteError("unknown feature");
}

}  // namespace coopcheck
