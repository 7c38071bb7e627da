#pragma once

#include <memory>

#include "framework/agent/arena.hpp"
#include "framework/agent/compute_pipeline.hpp"

namespace coopcheck {

// Runs dispatches on a device, one at a time. Each thread has its own.
class Executor {
 public:
  explicit Executor(const LogicalDevice& device);

  protocol::Changes run(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch);

 private:
  struct Placed {
    OwnedBuffer buffer;
    size_t frame_offset;
  };
  std::vector<Placed> place(const protocol::RunDispatch& dispatch);
  std::vector<Placed> place_if_there_is_room(const protocol::RunDispatch& dispatch);
  protocol::Changes run_placed(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch,
                               std::span<const Placed> placed);
  VkDescriptorSet describe(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch,
                           std::span<const Placed> placed);
  void put_addresses(const protocol::RunDispatch& dispatch, std::span<const Placed> placed, Bytes& pushed,
                     std::span<Bytes> frames) const;
  void submit_and_wait();

  const LogicalDevice* device_;
  std::unique_ptr<Arena> arena_;
  Owned<VkCommandPool, &VolkDeviceTable::vkDestroyCommandPool> command_pool_{*device_};
  Owned<VkDescriptorPool, &VolkDeviceTable::vkDestroyDescriptorPool> descriptor_pool_{*device_};
  Owned<VkFence, &VolkDeviceTable::vkDestroyFence> fence_{*device_};
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace coopcheck
