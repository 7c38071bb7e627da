#pragma once

#include <map>
#include <optional>
#include <span>

#include "framework/agent/logical_device.hpp"
#include "framework/agent/shader_object.hpp"
#include "framework/model/pipeline.hpp"

namespace coopcheck {

// A pipeline or a shader object, as the key's route says.
class ComputePipeline {
 public:
  // Throws PipelineRefused if the driver will not create it.
  ComputePipeline(const LogicalDevice& device, const Pipeline& key, std::span<const uint32_t> spirv,
                  const std::map<uint32_t, bool>& binding_is_uniform);

  void bind(VkCommandBuffer commands) const;
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] const VkDescriptorSetLayout* set_layout() const { return set_layout_.address(); }
  [[nodiscard]] std::span<const VkDescriptorSetLayoutBinding> bindings() const { return bindings_; }

 private:
  using OwnedPipeline = Owned<VkPipeline, &VolkDeviceTable::vkDestroyPipeline>;

  void create_layouts();
  void create_pipeline(const Pipeline& key, std::span<const uint32_t> spirv, VkPipelineCache cache,
                       OwnedPipeline& created) const;
  [[nodiscard]] std::vector<uint8_t> cache_data(const Pipeline& key, std::span<const uint32_t> spirv) const;
  void create_shader_object(const Pipeline& key, std::span<const uint32_t> spirv);

  const LogicalDevice* device_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  Owned<VkDescriptorSetLayout, &VolkDeviceTable::vkDestroyDescriptorSetLayout> set_layout_{*device_};
  Owned<VkPipelineLayout, &VolkDeviceTable::vkDestroyPipelineLayout> layout_{*device_};
  OwnedPipeline pipeline_{*device_};
  std::optional<ShaderObject> shader_;
};

}  // namespace coopcheck
