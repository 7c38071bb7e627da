#pragma once

// The Vulkan features that coopcheck knows. The enum, the names in files and messages, the agent's pNext chain, the
// reference driver's answers and the admission of SPIR-V capabilities are all expanded from these rows.

// clang-format off

// ROW(name, type, sType without VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_, its extension, that extension's later name)
// `core` is VkPhysicalDeviceFeatures, which heads the chain and has no row.
#define COOPCHECK_FEATURE_STRUCTURES(ROW) \
  ROW(core11, VkPhysicalDeviceVulkan11Features, VULKAN_1_1_FEATURES) \
  ROW(core12, VkPhysicalDeviceVulkan12Features, VULKAN_1_2_FEATURES) \
  ROW(core13, VkPhysicalDeviceVulkan13Features, VULKAN_1_3_FEATURES) \
  ROW(robustness2, VkPhysicalDeviceRobustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT, \
      "VK_EXT_robustness2", "VK_KHR_robustness2") \
  ROW(khr, VkPhysicalDeviceCooperativeMatrixFeaturesKHR, COOPERATIVE_MATRIX_FEATURES_KHR, "VK_KHR_cooperative_matrix") \
  ROW(bfloat16, VkPhysicalDeviceShaderBfloat16FeaturesKHR, SHADER_BFLOAT16_FEATURES_KHR, "VK_KHR_shader_bfloat16") \
  ROW(float8, VkPhysicalDeviceShaderFloat8FeaturesEXT, SHADER_FLOAT8_FEATURES_EXT, "VK_EXT_shader_float8") \
  ROW(nv2, VkPhysicalDeviceCooperativeMatrix2FeaturesNV, COOPERATIVE_MATRIX_2_FEATURES_NV, \
      "VK_NV_cooperative_matrix2") \
  ROW(decode_vector, VkPhysicalDeviceCooperativeMatrixDecodeVectorFeaturesNV, \
      COOPERATIVE_MATRIX_DECODE_VECTOR_FEATURES_NV, "VK_NV_cooperative_matrix_decode_vector") \
  ROW(qcom, VkPhysicalDeviceCooperativeMatrixConversionFeaturesQCOM, COOPERATIVE_MATRIX_CONVERSION_FEATURES_QCOM, \
      "VK_QCOM_cooperative_matrix_conversion") \
  ROW(maintenance1, VkPhysicalDeviceCooperativeMatrixMaintenance1FeaturesEXT, \
      COOPERATIVE_MATRIX_MAINTENANCE_1_FEATURES_EXT, "VK_EXT_cooperative_matrix_maintenance1") \
  ROW(long_vector, VkPhysicalDeviceShaderLongVectorFeaturesEXT, SHADER_LONG_VECTOR_FEATURES_EXT, \
      "VK_EXT_shader_long_vector") \
  ROW(shader_object, VkPhysicalDeviceShaderObjectFeaturesEXT, SHADER_OBJECT_FEATURES_EXT, "VK_EXT_shader_object") \
  ROW(untyped, VkPhysicalDeviceShaderUntypedPointersFeaturesKHR, SHADER_UNTYPED_POINTERS_FEATURES_KHR, \
      "VK_KHR_shader_untyped_pointers") \
  ROW(explicit_layout, VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR, \
      WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, "VK_KHR_workgroup_memory_explicit_layout") \
  ROW(replicated, VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT, SHADER_REPLICATED_COMPOSITES_FEATURES_EXT, \
      "VK_EXT_shader_replicated_composites") \
  ROW(pipeline_robustness, VkPhysicalDevicePipelineRobustnessFeaturesEXT, PIPELINE_ROBUSTNESS_FEATURES_EXT, \
      "VK_EXT_pipeline_robustness") \
  ROW(arm, VkPhysicalDeviceCooperativeMatrixLayoutsFeaturesARM, COOPERATIVE_MATRIX_LAYOUTS_FEATURES_ARM, \
      "VK_ARM_cooperative_matrix_layouts") \
  ROW(nv, VkPhysicalDeviceCooperativeMatrixFeaturesNV, COOPERATIVE_MATRIX_FEATURES_NV, "VK_NV_cooperative_matrix") \
  ROW(indexing64, VkPhysicalDeviceShader64BitIndexingFeaturesEXT, SHADER_64_BIT_INDEXING_FEATURES_EXT, \
      "VK_EXT_shader_64bit_indexing") \
  ROW(split, VkPhysicalDeviceShaderSplitBarrierFeaturesEXT, SHADER_SPLIT_BARRIER_FEATURES_EXT, \
      "VK_EXT_shader_split_barrier") \
  ROW(atomic_float, VkPhysicalDeviceShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT, \
      "VK_EXT_shader_atomic_float") \
  ROW(atomic_float2, VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, \
      "VK_EXT_shader_atomic_float2") \
  ROW(controls2, VkPhysicalDeviceShaderFloatControls2FeaturesKHR, SHADER_FLOAT_CONTROLS_2_FEATURES_KHR, \
      "VK_KHR_shader_float_controls2") \
  ROW(rotate, VkPhysicalDeviceShaderSubgroupRotateFeaturesKHR, SHADER_SUBGROUP_ROTATE_FEATURES_KHR, \
      "VK_KHR_shader_subgroup_rotate") \
  ROW(assume, VkPhysicalDeviceShaderExpectAssumeFeaturesKHR, SHADER_EXPECT_ASSUME_FEATURES_KHR, \
      "VK_KHR_shader_expect_assume") \
  ROW(reconvergence, VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR, SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR, \
      "VK_KHR_shader_maximal_reconvergence") \
  ROW(uniform_flow, VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR, \
      SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR, "VK_KHR_shader_subgroup_uniform_control_flow")

// ROW(enumerator, structure, member, when it is enabled, the SPIR-V capabilities that it allows...)
#define COOPCHECK_FEATURES(ROW) \
  ROW(shader_float64, core, shaderFloat64, always, Float64) \
  ROW(shader_int64, core, shaderInt64, always, Int64) \
  ROW(shader_int16, core, shaderInt16, always, Int16) \
  ROW(robust_buffer_access, core, robustBufferAccess, on_request) \
  ROW(storage_16bit, core11, storageBuffer16BitAccess, always, StorageBuffer16BitAccess) \
  ROW(uniform_16bit, core11, uniformAndStorageBuffer16BitAccess, always, UniformAndStorageBuffer16BitAccess) \
  ROW(pushed_16bit, core11, storagePushConstant16, always, StoragePushConstant16) \
  ROW(variable_pointers_storage_buffer, core11, variablePointersStorageBuffer, always, VariablePointersStorageBuffer) \
  ROW(variable_pointers, core11, variablePointers, always, VariablePointers) \
  ROW(multiview, core11, multiview, never) \
  ROW(storage_8bit, core12, storageBuffer8BitAccess, always, StorageBuffer8BitAccess) \
  ROW(uniform_8bit, core12, uniformAndStorageBuffer8BitAccess, always, UniformAndStorageBuffer8BitAccess) \
  ROW(pushed_8bit, core12, storagePushConstant8, always, StoragePushConstant8) \
  ROW(buffer_int64_atomics, core12, shaderBufferInt64Atomics, always, Int64Atomics) \
  ROW(shared_int64_atomics, core12, shaderSharedInt64Atomics, always, Int64Atomics) \
  ROW(shader_float16, core12, shaderFloat16, always, Float16) \
  ROW(shader_int8, core12, shaderInt8, always, Int8) \
  ROW(scalar_block_layout, core12, scalarBlockLayout, always) \
  ROW(subgroup_extended_types, core12, shaderSubgroupExtendedTypes, always) \
  ROW(buffer_device_address, core12, bufferDeviceAddress, always, PhysicalStorageBufferAddresses) \
  ROW(vulkan_memory_model, core12, vulkanMemoryModel, always, VulkanMemoryModel) \
  ROW(vulkan_memory_model_device_scope, core12, vulkanMemoryModelDeviceScope, always, VulkanMemoryModelDeviceScope) \
  ROW(imageless_framebuffer, core12, imagelessFramebuffer, never) \
  ROW(uniform_buffer_standard_layout, core12, uniformBufferStandardLayout, never) \
  ROW(separate_depth_stencil_layouts, core12, separateDepthStencilLayouts, never) \
  ROW(host_query_reset, core12, hostQueryReset, never) \
  ROW(timeline_semaphore, core12, timelineSemaphore, never) \
  ROW(subgroup_broadcast_dynamic_id, core12, subgroupBroadcastDynamicId, never) \
  ROW(subgroup_size_control, core13, subgroupSizeControl, always) \
  ROW(compute_full_subgroups, core13, computeFullSubgroups, always) \
  ROW(zero_initialize_workgroup_memory, core13, shaderZeroInitializeWorkgroupMemory, always) \
  ROW(integer_dot_product, core13, shaderIntegerDotProduct, always, \
      DotProduct, DotProductInputAll, DotProductInput4x8Bit, DotProductInput4x8BitPacked) \
  ROW(maintenance4, core13, maintenance4, always) \
  ROW(robust_image_access, core13, robustImageAccess, never) \
  ROW(inline_uniform_block, core13, inlineUniformBlock, never) \
  ROW(pipeline_creation_cache_control, core13, pipelineCreationCacheControl, never) \
  ROW(private_data, core13, privateData, never) \
  ROW(demote_to_helper_invocation, core13, shaderDemoteToHelperInvocation, never) \
  ROW(terminate_invocation, core13, shaderTerminateInvocation, never) \
  ROW(synchronization2, core13, synchronization2, never) \
  ROW(dynamic_rendering, core13, dynamicRendering, never) \
  ROW(robust_buffer_access2, robustness2, robustBufferAccess2, on_request) \
  ROW(cooperative_matrix, khr, cooperativeMatrix, always, CooperativeMatrixKHR) \
  ROW(matrix_robust_buffer_access, khr, cooperativeMatrixRobustBufferAccess, on_request) \
  ROW(bfloat16_type, bfloat16, shaderBFloat16Type, always, BFloat16TypeKHR) \
  ROW(bfloat16_dot_product, bfloat16, shaderBFloat16DotProduct, always, BFloat16DotProductKHR) \
  ROW(bfloat16_matrix, bfloat16, shaderBFloat16CooperativeMatrix, always, BFloat16CooperativeMatrixKHR) \
  ROW(float8, float8, shaderFloat8, always, Float8EXT) \
  ROW(float8_matrix, float8, shaderFloat8CooperativeMatrix, always, Float8CooperativeMatrixEXT) \
  ROW(nv2_workgroup_scope, nv2, cooperativeMatrixWorkgroupScope, always) \
  ROW(nv2_flexible_dimensions, nv2, cooperativeMatrixFlexibleDimensions, on_request) \
  ROW(nv2_reductions, nv2, cooperativeMatrixReductions, always, CooperativeMatrixReductionsNV) \
  ROW(nv2_conversions, nv2, cooperativeMatrixConversions, always, CooperativeMatrixConversionsNV) \
  ROW(nv2_per_element_operations, nv2, cooperativeMatrixPerElementOperations, always, \
      CooperativeMatrixPerElementOperationsNV) \
  ROW(nv2_tensor_addressing, nv2, cooperativeMatrixTensorAddressing, always, \
      TensorAddressingNV, CooperativeMatrixTensorAddressingNV) \
  ROW(nv2_block_loads, nv2, cooperativeMatrixBlockLoads, always, CooperativeMatrixBlockLoadsNV) \
  ROW(decode_vector, decode_vector, cooperativeMatrixDecodeVector, always, CooperativeMatrixDecodeVectorNV) \
  ROW(qcom_conversion, qcom, cooperativeMatrixConversion, always, CooperativeMatrixConversionQCOM) \
  ROW(maintenance1_properties2, maintenance1, cooperativeMatrixProperties2, on_request) \
  ROW(maintenance1_reductions, maintenance1, cooperativeMatrixReductions, always, CooperativeMatrixReductionsNV) \
  ROW(maintenance1_conversions, maintenance1, cooperativeMatrixConversions, always, CooperativeMatrixConversionsEXT) \
  ROW(maintenance1_per_element_operations, maintenance1, cooperativeMatrixPerElementOperations, always, \
      CooperativeMatrixPerElementOperationsNV) \
  ROW(maintenance1_get_coordinate, maintenance1, cooperativeMatrixGetCoordinate, always, \
      CooperativeMatrixGetCoordinateEXT) \
  ROW(long_vector, long_vector, longVector, always, LongVectorEXT) \
  ROW(shader_object, shader_object, shaderObject, on_request) \
  ROW(untyped_pointers, untyped, shaderUntypedPointers, always, UntypedPointersKHR) \
  ROW(explicit_shared_layout, explicit_layout, workgroupMemoryExplicitLayout, always, \
      WorkgroupMemoryExplicitLayoutKHR) \
  ROW(explicit_shared_8bit, explicit_layout, workgroupMemoryExplicitLayout8BitAccess, always, \
      WorkgroupMemoryExplicitLayout8BitAccessKHR) \
  ROW(explicit_shared_16bit, explicit_layout, workgroupMemoryExplicitLayout16BitAccess, always, \
      WorkgroupMemoryExplicitLayout16BitAccessKHR) \
  ROW(replicated_composites, replicated, shaderReplicatedComposites, always, ReplicatedCompositesEXT) \
  ROW(pipeline_robustness, pipeline_robustness, pipelineRobustness, on_request) \
  ROW(arm_layouts, arm, cooperativeMatrixArmLayouts, always, CooperativeMatrixLayoutsARM) \
  ROW(nv_cooperative_matrix, nv, cooperativeMatrix, on_request, CooperativeMatrixNV) \
  ROW(shader_64bit_indexing, indexing64, shader64BitIndexing, always, Shader64BitIndexingEXT) \
  ROW(split_barrier, split, shaderSplitBarrier, always, SplitBarrierEXT) \
  ROW(buffer_f32_atomics, atomic_float, shaderBufferFloat32Atomics, always) \
  ROW(buffer_f32_add, atomic_float, shaderBufferFloat32AtomicAdd, always, AtomicFloat32AddEXT) \
  ROW(buffer_f64_atomics, atomic_float, shaderBufferFloat64Atomics, always) \
  ROW(buffer_f64_add, atomic_float, shaderBufferFloat64AtomicAdd, always, AtomicFloat64AddEXT) \
  ROW(shared_f32_atomics, atomic_float, shaderSharedFloat32Atomics, always) \
  ROW(shared_f32_add, atomic_float, shaderSharedFloat32AtomicAdd, always, AtomicFloat32AddEXT) \
  ROW(shared_f64_atomics, atomic_float, shaderSharedFloat64Atomics, always) \
  ROW(shared_f64_add, atomic_float, shaderSharedFloat64AtomicAdd, always, AtomicFloat64AddEXT) \
  ROW(buffer_f16_atomics, atomic_float2, shaderBufferFloat16Atomics, always) \
  ROW(buffer_f16_add, atomic_float2, shaderBufferFloat16AtomicAdd, always, AtomicFloat16AddEXT) \
  ROW(buffer_f16_min_max, atomic_float2, shaderBufferFloat16AtomicMinMax, always, AtomicFloat16MinMaxEXT) \
  ROW(buffer_f32_min_max, atomic_float2, shaderBufferFloat32AtomicMinMax, always, AtomicFloat32MinMaxEXT) \
  ROW(buffer_f64_min_max, atomic_float2, shaderBufferFloat64AtomicMinMax, always, AtomicFloat64MinMaxEXT) \
  ROW(shared_f16_atomics, atomic_float2, shaderSharedFloat16Atomics, always) \
  ROW(shared_f16_add, atomic_float2, shaderSharedFloat16AtomicAdd, always, AtomicFloat16AddEXT) \
  ROW(shared_f16_min_max, atomic_float2, shaderSharedFloat16AtomicMinMax, always, AtomicFloat16MinMaxEXT) \
  ROW(shared_f32_min_max, atomic_float2, shaderSharedFloat32AtomicMinMax, always, AtomicFloat32MinMaxEXT) \
  ROW(shared_f64_min_max, atomic_float2, shaderSharedFloat64AtomicMinMax, always, AtomicFloat64MinMaxEXT) \
  ROW(float_controls2, controls2, shaderFloatControls2, always, FloatControls2) \
  ROW(subgroup_rotate, rotate, shaderSubgroupRotate, always, GroupNonUniformRotateKHR) \
  ROW(subgroup_rotate_clustered, rotate, shaderSubgroupRotateClustered, always) \
  ROW(expect_assume, assume, shaderExpectAssume, always, ExpectAssumeKHR) \
  ROW(maximal_reconvergence, reconvergence, shaderMaximalReconvergence, always) \
  ROW(subgroup_uniform_control_flow, uniform_flow, shaderSubgroupUniformControlFlow, always)
// clang-format on
