// Modules, pipelines and shader objects.
#include <cstring>

#include "layer/device.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

// The layer needs few facts of a module, and takes no SPIR-V header for them.
constexpr uint32_t op_capability = 17;
constexpr uint32_t op_type_image = 25;
constexpr uint32_t op_decorate = 71;
constexpr uint32_t decoration_binding = 33;
constexpr uint32_t decoration_set = 34;
constexpr uint32_t capability_addresses = 5347;
constexpr uint32_t capability_nv_matrices = 5357;
constexpr uint32_t capability_matrices = 6022;

void scan_code(Pipeline& pipeline) {
  std::map<uint32_t, Slot> slots;
  std::span<const uint32_t> rest = std::span(pipeline.code).subspan(std::min<size_t>(5, pipeline.code.size()));
  for (size_t length = 0; !rest.empty(); rest = rest.subspan(length)) {
    length = rest[0] >> 16U;
    if (length == 0 || length > rest.size()) break;
    const uint32_t op = rest[0] & 0xffffU;
    if (op == op_type_image) pipeline.obstacle = "it uses images or texel buffers";
    if (op == op_capability && length == 2) {
      pipeline.has_matrices |= rest[1] == capability_matrices || rest[1] == capability_nv_matrices;
      pipeline.has_addresses |= rest[1] == capability_addresses;
    }
    if (op == op_decorate && length == 4 && rest[2] == decoration_binding) slots[rest[1]].binding = rest[3];
    if (op == op_decorate && length == 4 && rest[2] == decoration_set) slots[rest[1]].set = rest[3];
  }
  for (const auto& [id, slot] : slots) pipeline.slots.insert(slot);
}

std::vector<uint32_t> words_of(const void* code, size_t bytes) {
  const auto* const first = static_cast<const uint32_t*>(code);
  return {first, first + bytes / 4};
}

// 0 for none, or else the version of robustBufferAccess.
uint32_t robustness_of(const Device& device, std::initializer_list<const void*> chains) {
  for (const void* chain : chains) {
    const auto* own =
        in_chain<VkPipelineRobustnessCreateInfo>(chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO);
    if (own != nullptr && own->storageBuffers != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT)
      return own->storageBuffers - VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED;
  }
  if (device.enabled.has(Feature::robust_buffer_access2)) return 2;
  return device.enabled.has(Feature::robust_buffer_access) ? 1 : 0;
}

std::shared_ptr<Pipeline> pipeline_of(const Device& device, std::vector<uint32_t> code,
                                      const VkPipelineShaderStageCreateInfo& stage, const void* outer_chain) {
  const auto pipeline = std::make_shared<Pipeline>();
  pipeline->code = std::move(code);
  scan_code(*pipeline);
  if (pipeline->code.empty()) {
    pipeline->obstacle = "it was made from a binary or an identifier, with no SPIR-V";
    pipeline->has_matrices = true;  // For all that we know.
  }
  const auto* size = in_chain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  Json& state = pipeline->state;
  state = {{"entry", stage.pName != nullptr ? stage.pName : ""},
           {"subgroup_size", size != nullptr ? size->requiredSubgroupSize : 0},
           {"varying_subgroups", (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0},
           {"full_subgroups", (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0},
           {"robustness", robustness_of(device, {stage.pNext, outer_chain})},
           {"constants", Json::array()}};
  if (const VkSpecializationInfo* constants = stage.pSpecializationInfo) {
    for (const auto& entry : std::span(constants->pMapEntries, constants->mapEntryCount)) {
      uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const char*>(constants->pData) + entry.offset, std::min(entry.size, sizeof bits));
      state["constants"].push_back({{"id", entry.constantID}, {"bytes", entry.size}, {"bits", bits}});
    }
  }
  const std::string whole = hash_of(std::as_bytes(std::span(pipeline->code))) + to_line(state);
  pipeline->id = hash_of(std::as_bytes(std::span(whole))).substr(0, 12);
  return pipeline;
}

using Pipelines = std::vector<std::shared_ptr<Pipeline>>;

// Calls `create`, with the journal knowing what is being compiled, and files what it made.
template <class Handle, class Create>
VkResult compile(VkDevice handle, const Pipelines& pipelines, decltype(Device::pipelines) Device::* list,
                 const Handle* made, Create create) {
  {
    const Locked device(handle);
    for (const auto& pipeline : pipelines) device->compiling.insert(pipeline->id);
    note_work(*device);
  }
  const VkResult result = create();
  const Locked device(handle);
  for (size_t i = 0; i < pipelines.size(); ++i) {
    device->compiling.extract(pipelines[i]->id);
    if (made[i] != VK_NULL_HANDLE) ((*device).*list)[std::bit_cast<uint64_t>(made[i])] = pipelines[i];
  }
  note_work(*device);
  return result;
}

VkResult CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkShaderModule* made) {
  const VkResult result = device_of(handle).next.CreateShaderModule(handle, info, allocator, made);
  if (result == VK_SUCCESS) Locked(handle)->modules[*made] = words_of(info->pCode, info->codeSize);
  return result;
}

void DestroyShaderModule(VkDevice handle, VkShaderModule module, const VkAllocationCallbacks* allocator) {
  Locked(handle)->modules.erase(module);
  device_of(handle).next.DestroyShaderModule(handle, module, allocator);
}

VkResult CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                                VkPipeline* made) {
  Pipelines pipelines;
  for (const VkComputePipelineCreateInfo& info : std::span(infos, count)) {
    const Locked device(handle);
    const auto* code =
        in_chain<VkShaderModuleCreateInfo>(info.stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    pipelines.push_back(pipeline_of(
        *device, code != nullptr ? words_of(code->pCode, code->codeSize) : device->modules[info.stage.module],
        info.stage, info.pNext));
    const auto* flags =
        in_chain<VkPipelineCreateFlags2CreateInfo>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    if (((flags != nullptr ? flags->flags : info.flags) &
         (VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT | VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)) != 0)
      pipelines.back()->obstacle = "it uses descriptor buffers or heaps";
  }
  return compile(handle, pipelines, &Device::pipelines, made, [&] {
    return device_of(handle).next.CreateComputePipelines(handle, cache, count, infos, allocator, made);
  });
}

void DestroyPipeline(VkDevice handle, VkPipeline pipeline, const VkAllocationCallbacks* allocator) {
  Locked(handle)->pipelines.erase(std::bit_cast<uint64_t>(pipeline));
  device_of(handle).next.DestroyPipeline(handle, pipeline, allocator);
}

VkResult CreateShadersEXT(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT* infos,
                          const VkAllocationCallbacks* allocator, VkShaderEXT* made) {
  Pipelines pipelines;
  for (const VkShaderCreateInfoEXT& info : std::span(infos, count)) {
    VkPipelineShaderStageCreateInfo stage{
        .pNext = info.pNext, .pName = info.pName, .pSpecializationInfo = info.pSpecializationInfo};
    if ((info.flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT) != 0)
      stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    if ((info.flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT) != 0)
      stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    const size_t bytes = info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT ? info.codeSize : 0;
    pipelines.push_back(pipeline_of(device_of(handle), words_of(info.pCode, bytes), stage, nullptr));
  }
  return compile(handle, pipelines, &Device::shader_objects, made,
                 [&] { return device_of(handle).next.CreateShadersEXT(handle, count, infos, allocator, made); });
}

VkResult SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE && info->pObjectName != nullptr) {
    const Locked device(handle);
    if (device->pipelines.contains(info->objectHandle)) device->pipelines[info->objectHandle]->name = info->pObjectName;
  }
  return device_of(handle).next.SetDebugUtilsObjectNameEXT(handle, info);
}

}  // namespace

std::vector<Hook> pipeline_hooks() { return {COOPCHECK_PIPELINE_HOOKS(COOPCHECK_HOOK)}; }

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)
