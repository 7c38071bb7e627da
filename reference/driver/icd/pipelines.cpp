// Compute pipelines, their caches, and shader objects.

#include <cstring>

#include "reference/driver/icd/objects.hpp"
#include "reference/driver/icd/stage.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct VkShaderModule_T {
  std::vector<uint32_t> spirv;
};

// Decoding is quick, so a cache remembers only which stages it has seen, and whether they came from its initial data.
struct VkPipelineCache_T {
  std::mutex mutex;
  std::map<uint64_t, bool> deserialized;
};
// NOLINTEND(readability-identifier-naming)

namespace coopcheck::driver {
namespace {

std::span<const uint32_t> words_of(const void* code, size_t bytes) {
  return {static_cast<const uint32_t*>(code), bytes / sizeof(uint32_t)};
}

VkResult create_module(VkDevice /*device*/, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* /*allocator*/, VkShaderModule* created) {
  const std::span<const uint32_t> spirv = words_of(info->pCode, info->codeSize);
  *created = new VkShaderModule_T{{spirv.begin(), spirv.end()}};
  return VK_SUCCESS;
}

VkPipelineCacheHeaderVersionOne cache_header(VkDevice device) {
  const Identity& identity = device->profile().identity;
  VkPipelineCacheHeaderVersionOne header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE, identity.vendor_id,
                                         identity.device_id};
  std::ranges::copy(format_uuid, header.pipelineCacheUUID);
  return header;
}

VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                      const VkAllocationCallbacks* /*allocator*/, VkPipelineCache* created) {
  auto cache = std::make_unique<VkPipelineCache_T>();
  const VkPipelineCacheHeaderVersionOne header = cache_header(device);
  const auto* const data = static_cast<const std::byte*>(info->pInitialData);
  if (info->initialDataSize >= sizeof header && std::memcmp(data, &header, sizeof header) == 0) {
    uint64_t hash = 0;
    for (size_t at = sizeof header; at + sizeof hash <= info->initialDataSize; at += sizeof hash) {
      std::memcpy(&hash, data + at, sizeof hash);
      cache->deserialized[hash] = true;
    }
  }
  *created = cache.release();
  return VK_SUCCESS;
}

VkResult get_cache_data(VkDevice device, VkPipelineCache cache, size_t* size, void* data) {
  const VkPipelineCacheHeaderVersionOne header = cache_header(device);
  const std::scoped_lock lock(cache->mutex);
  const size_t room = std::exchange(*size, 0);
  const auto fits = [&](const auto& value) {
    if (data != nullptr && *size + sizeof value > room) return false;
    if (data != nullptr) std::memcpy(static_cast<std::byte*>(data) + *size, &value, sizeof value);
    *size += sizeof value;
    return true;
  };
  const auto hash_fits = [&](const auto& entry) { return fits(entry.first); };
  return fits(header) && std::ranges::all_of(cache->deserialized, hash_fits) ? VK_SUCCESS : VK_INCOMPLETE;
}

VkResult merge_caches(VkDevice /*device*/, VkPipelineCache target, uint32_t count, const VkPipelineCache* sources) {
  for (VkPipelineCache source : std::span(sources, count)) {
    const std::scoped_lock lock(target->mutex, source->mutex);
    target->deserialized.insert(source->deserialized.begin(), source->deserialized.end());
  }
  return VK_SUCCESS;
}

// The stage's structure goes before the pipeline's. Uniform buffers are treated as storage buffers are.
std::optional<Robustness> own_robustness(VkDevice device, const VkComputePipelineCreateInfo& info) {
  for (const void* chain : {info.stage.pNext, info.pNext}) {
    const auto* const own =
        find_in_chain<VkPipelineRobustnessCreateInfoEXT>(chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (own == nullptr) continue;
    if (own->storageBuffers == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT) break;
    require(device->enabled.has(Feature::pipeline_robustness),
            "VUID-VkPipelineRobustnessCreateInfo-pipelineRobustness-06926", "pipelineRobustness is not enabled");
    if (own->storageBuffers == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT) return Robustness::none;
    if (own->storageBuffers == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT)
      return Robustness::buffer_access;
    require(device->profile().has(Feature::robust_buffer_access2),
            "VUID-VkPipelineRobustnessCreateInfo-robustBufferAccess2-06931", "the device lacks robustBufferAccess2");
    return Robustness::buffer_access2;
  }
  return std::nullopt;
}

VkResult create_pipeline(VkDevice device, VkPipelineCache cache, const VkComputePipelineCreateInfo& info,
                         VkPipeline& created) {
  const VkPipelineShaderStageCreateInfo& from = info.stage;
  require(from.module != VK_NULL_HANDLE, "VUID-VkPipelineShaderStageCreateInfo-stage-08771", "a stage has no module");
  Stage stage = stage_of(from.module->spirv, from.pName, from.pSpecializationInfo, from.pNext);
  stage.options.allow_varying_subgroup_size =
      (from.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0;
  stage.options.require_full_subgroups = (from.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0;
  stage.robustness = own_robustness(device, info);

  const bool may_compile = (info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) == 0;
  if (cache != VK_NULL_HANDLE) {
    const uint64_t hash = hash_of(serialize(stage));
    const std::scoped_lock lock(cache->mutex);
    if (!may_compile && !cache->deserialized.contains(hash)) return VK_PIPELINE_COMPILE_REQUIRED;
    stage.options.deserialized = cache->deserialized[hash];
  } else if (!may_compile) {
    return VK_PIPELINE_COMPILE_REQUIRED;
  }
  created = new VkPipeline_T{compile(device, stage)};
  return VK_SUCCESS;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* /*allocator*/,
                          VkPipeline* pipelines) {
  std::fill_n(pipelines, count, nullptr);
  VkResult overall = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    VkResult result = VK_SUCCESS;
    try {
      result = create_pipeline(device, cache, infos[i], pipelines[i]);
    } catch (const std::exception&) {
      result = result_of_exception(device->instance);
    }
    if (result == VK_SUCCESS) continue;
    if (overall >= VK_SUCCESS) overall = result;
    if ((infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) != 0) break;
  }
  return overall;
}

std::optional<Stage> stage_of_shader(const VkShaderCreateInfoEXT& info) {
  const std::span<const uint32_t> code = words_of(info.pCode, info.codeSize);
  if (info.codeType == VK_SHADER_CODE_TYPE_BINARY_EXT) return deserialize(code);
  Stage stage = stage_of(code, info.pName, info.pSpecializationInfo, info.pNext);
  stage.options.allow_varying_subgroup_size = (info.flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT) != 0;
  stage.options.require_full_subgroups = (info.flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT) != 0;
  return stage;
}

VkResult create_shaders(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT* infos,
                        const VkAllocationCallbacks* /*allocator*/, VkShaderEXT* shaders) {
  std::fill_n(shaders, count, nullptr);
  require(device->enabled.has(Feature::shader_object), "VUID-vkCreateShadersEXT-None-08400",
          "shaderObject is not enabled");
  for (uint32_t i = 0; i < count; ++i) {
    require(infos[i].stage == VK_SHADER_STAGE_COMPUTE_BIT, "coopcheck-unsupported", "the device runs only compute");
    std::optional<Stage> stage = stage_of_shader(infos[i]);
    if (!stage) return VK_INCOMPATIBLE_SHADER_BINARY_EXT;
    stage->options.shader_object = true;
    shaders[i] = new VkShaderEXT_T{compile(device, *stage), serialize(*stage)};
  }
  return VK_SUCCESS;
}

VkResult get_shader_binary(VkDevice /*device*/, VkShaderEXT shader, size_t* size, void* data) {
  const size_t needed = std::span(shader->binary).size_bytes();
  if (data != nullptr && *size < needed) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  *size = needed;
  if (data != nullptr) std::memcpy(data, shader->binary.data(), needed);
  return VK_SUCCESS;
}

}  // namespace

Commands pipeline_commands() {
  return {COOPCHECK_COMMAND(vkCreateShaderModule, create_module),
          COOPCHECK_COMMAND(vkDestroyShaderModule, destroy<VkShaderModule>),
          COOPCHECK_COMMAND(vkCreatePipelineCache, create_cache),
          COOPCHECK_COMMAND(vkDestroyPipelineCache, destroy<VkPipelineCache>),
          COOPCHECK_COMMAND(vkGetPipelineCacheData, get_cache_data),
          COOPCHECK_COMMAND(vkMergePipelineCaches, merge_caches),
          COOPCHECK_COMMAND(vkCreateComputePipelines, create_pipelines),
          COOPCHECK_COMMAND(vkDestroyPipeline, destroy<VkPipeline>),
          COOPCHECK_COMMAND(vkCreateShadersEXT, create_shaders),
          COOPCHECK_COMMAND(vkDestroyShaderEXT, destroy<VkShaderEXT>),
          COOPCHECK_COMMAND(vkGetShaderBinaryDataEXT, get_shader_binary)};
}

}  // namespace coopcheck::driver
