#include "framework/agent/compute_pipeline.hpp"

namespace coopcheck {
namespace {

void require_accepted(VkResult result, const char* call) {
  try {
    require_success(result, call);
  } catch (const RequestFailed& failed) {
    throw RequestFailed(failed.problem, failed.what() + std::string(" for a valid shader"));
  }
}

class Specialization {
 public:
  explicit Specialization(const std::vector<protocol::Constant>& constants) {
    for (const auto& [id, value] : constants) {
      entries_.push_back({id, static_cast<uint32_t>(4 * values_.size()), 4});
      values_.push_back(value);
    }
    info_ = {static_cast<uint32_t>(entries_.size()), entries_.data(), 4 * values_.size(), values_.data()};
  }
  [[nodiscard]] const VkSpecializationInfo* info() const { return values_.empty() ? nullptr : &info_; }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<uint32_t> values_;
  VkSpecializationInfo info_{};
};

VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required_size_of(const protocol::CreatePipeline& request) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
          .requiredSubgroupSize = request.required_subgroup_size};
}

VkFlags subgroup_flags(const protocol::CreatePipeline& request, VkFlags varying, VkFlags full) {
  return (request.allow_varying_subgroup_size ? varying : 0) | (request.require_full_subgroups ? full : 0);
}

VkPipelineRobustnessCreateInfoEXT robustness_of(FeatureSet features) {
  VkPipelineRobustnessBufferBehaviorEXT level = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT;
  if (features.has(Feature::robust_buffer_access))
    level = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT;
  if (features.has(Feature::robust_buffer_access2))
    level = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
  return {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, .storageBuffers = level, .uniformBuffers = level};
}

using OwnedCache = Owned<VkPipelineCache, &VolkDeviceTable::vkDestroyPipelineCache>;

OwnedCache create_cache(const LogicalDevice& device, std::span<const uint8_t> data) {
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = data.size(),
                                       .pInitialData = data.data()};
  OwnedCache cache(device);
  require_success(device.vk().vkCreatePipelineCache(device.handle(), &info, nullptr, cache.out()),
                  "vkCreatePipelineCache");
  return cache;
}

std::vector<uint8_t> serialized(const LogicalDevice& device, const OwnedCache& cache) {
  size_t size = 0;
  const auto get = [&](void* data) {
    require_success(device.vk().vkGetPipelineCacheData(device.handle(), cache.get(), &size, data),
                    "vkGetPipelineCacheData");
  };
  get(nullptr);
  std::vector<uint8_t> data(size);
  get(data.data());
  data.resize(size);
  return data;
}

}  // namespace

ComputePipeline::ComputePipeline(const LogicalDevice& device, const protocol::CreatePipeline& request)
    : device_(&device), push_range_{VK_SHADER_STAGE_COMPUTE_BIT, 0, request.pushed_bytes} {
  if (request.pushed_bytes > std::max(device.limits().maxPushConstantsSize, push_constant_bytes))
    throw RequestFailed(Problem::unable, "the push constants exceed the device's maxPushConstantsSize");
  for (const auto& [binding, uniform] : request.bindings) {
    const auto type = uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings_.push_back({binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  create_layouts();

  switch (request.route) {
    case Route::pipeline: create_pipeline(request, VK_NULL_HANDLE, pipeline_); break;
    case Route::cache: create_pipeline(request, create_cache(device, cache_data(request)).get(), pipeline_); break;
    case Route::shader_object:
    case Route::shader_binary: create_shader_object(request); break;
  }
}

void ComputePipeline::create_layouts() {
  const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = static_cast<uint32_t>(bindings_.size()),
                                            .pBindings = bindings_.data()};
  require_success(device_->vk().vkCreateDescriptorSetLayout(device_->handle(), &set, nullptr, set_layout_.out()),
                  "vkCreateDescriptorSetLayout");
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = set_layout_.address(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push_range_};
  require_success(device_->vk().vkCreatePipelineLayout(device_->handle(), &info, nullptr, layout_.out()),
                  "vkCreatePipelineLayout");
}

void ComputePipeline::create_pipeline(const protocol::CreatePipeline& request, VkPipelineCache cache,
                                      OwnedPipeline& created) const {
  const VolkDeviceTable& vk = device_->vk();
  Owned<VkShaderModule, &VolkDeviceTable::vkDestroyShaderModule> module(*device_);
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = 4 * request.spirv.size(),
                                      .pCode = request.spirv.data()};
  require_accepted(vk.vkCreateShaderModule(device_->handle(), &code, nullptr, module.out()), "vkCreateShaderModule");

  const Specialization specialization(request.specialization);
  const auto required_size = required_size_of(request);
  const auto robustness = robustness_of(request.features);
  constexpr VkPipelineCreateFlags capture =
      VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .pNext = request.features.has(Feature::pipeline_robustness) ? &robustness : nullptr,
      .flags = request.describes_code ? capture : 0,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = request.required_subgroup_size != 0 ? &required_size : nullptr,
                .flags = subgroup_flags(request, VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
                                        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT),
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main",
                .pSpecializationInfo = specialization.info()},
      .layout = layout_.get()};
  require_accepted(vk.vkCreateComputePipelines(device_->handle(), cache, 1, &info, nullptr, created.out()),
                   "vkCreateComputePipelines");
}

// The first pipeline and its cache are gone on return, so that the second can only come from the data.
std::vector<uint8_t> ComputePipeline::cache_data(const protocol::CreatePipeline& request) const {
  const OwnedCache cache = create_cache(*device_, {});
  OwnedPipeline first(*device_);
  create_pipeline(request, cache.get(), first);
  return serialized(*device_, cache);
}

void ComputePipeline::create_shader_object(const protocol::CreatePipeline& request) {
  const Specialization specialization(request.specialization);
  const auto required_size = required_size_of(request);
  VkShaderCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                             .pNext = request.required_subgroup_size != 0 ? &required_size : nullptr,
                             .flags = subgroup_flags(request, VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT,
                                                     VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT),
                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                             .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                             .codeSize = 4 * request.spirv.size(),
                             .pCode = request.spirv.data(),
                             .pName = "main",
                             .setLayoutCount = 1,
                             .pSetLayouts = set_layout_.address(),
                             .pushConstantRangeCount = 1,
                             .pPushConstantRanges = &push_range_,
                             .pSpecializationInfo = specialization.info()};
  require_accepted(shader_.emplace(*device_).create(info), "vkCreateShadersEXT");
  if (request.route != Route::shader_binary) return;

  const ShaderBinary binary = shader_->binary();
  info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
  info.codeSize = binary.size;
  info.pCode = binary.blocks.data();
  require_accepted(shader_.emplace(*device_).create(info), "vkCreateShadersEXT, given the driver's own binary,");
}

void ComputePipeline::bind(VkCommandBuffer commands) const {
  if (shader_) {
    shader_->bind(commands);
  } else {
    device_->vk().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
  }
}

}  // namespace coopcheck
