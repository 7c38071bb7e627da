#pragma once

#include <optional>
#include <span>

#include "framework/agent/logical_device.hpp"
#include "framework/agent/shader_object.hpp"

namespace coopcheck {

// A pipeline or a shader object, as the request's route says.
class ComputePipeline {
 public:
  ComputePipeline(const LogicalDevice& device, const protocol::CreatePipeline& request);

  [[nodiscard]] const LogicalDevice& device() const { return *device_; }
  [[nodiscard]] VkPipeline handle() const { return pipeline_.get(); }
  void bind(VkCommandBuffer commands) const;
  [[nodiscard]] uint32_t pushed_bytes() const { return push_range_.size; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSetLayout* set_layout() const { return set_layout_.address(); }
  [[nodiscard]] std::span<const VkDescriptorSetLayoutBinding> bindings() const { return bindings_; }

 private:
  using OwnedPipeline = Owned<VkPipeline, &VolkDeviceTable::vkDestroyPipeline>;

  void create_layouts();
  void create_pipeline(const protocol::CreatePipeline& request, VkPipelineCache cache, OwnedPipeline& created) const;
  [[nodiscard]] std::vector<uint8_t> cache_data(const protocol::CreatePipeline& request) const;
  void create_shader_object(const protocol::CreatePipeline& request);

  const LogicalDevice* device_;
  VkPushConstantRange push_range_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  Owned<VkDescriptorSetLayout, &VolkDeviceTable::vkDestroyDescriptorSetLayout> set_layout_{*device_};
  Owned<VkPipelineLayout, &VolkDeviceTable::vkDestroyPipelineLayout> layout_{*device_};
  OwnedPipeline pipeline_{*device_};
  std::optional<ShaderObject> shader_;
};

}  // namespace coopcheck
