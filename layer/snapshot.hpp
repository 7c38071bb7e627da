#pragma once

#include "layer/device.hpp"

namespace coopcheck::layer {

// A part of an application's buffer.
struct Range {
  std::shared_ptr<Memory> memory;
  std::shared_ptr<Buffer> buffer;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  std::optional<Slot> slot;  // Without one, a shader may reach it by address.
};

// A dispatch, and a buffer of ours into which its command buffer copies its ranges before and after it.
struct Snapshot : Owned {
  std::shared_ptr<Pipeline> pipeline;
  std::string kind;  // The pipeline and the sizes, of which only a few dispatches are recorded.
  std::array<uint32_t, 3> groups{};
  std::optional<Range> indirect_groups;
  std::array<std::byte, most_push_constant_bytes> pushed{};
  std::vector<Range> ranges;
  std::vector<std::pair<std::shared_ptr<DescriptorSet>, uint64_t>> sets;  // With the updates that each had had.

  VkBuffer copies = VK_NULL_HANDLE;
  std::byte* mapped = nullptr;

  bool was_submitted = false;
  uint32_t runs_in_flight = 0;  // While there are several, the copies may mix them.
  bool is_wanted = false;
};

// For a dispatch that is about to be added to `commands`: adds the copies before it, if it is to be recorded.
std::shared_ptr<Snapshot> begin_snapshot(Device& device, VkCommandBuffer commands, std::array<uint32_t, 3> groups,
                                         VkBuffer indirect, VkDeviceSize indirect_offset);
void end_snapshot(const Device& device, VkCommandBuffer commands, const Snapshot& snapshot);

void note_submission(Device& device, const std::shared_ptr<Snapshot>& snapshot);
// Saves the pending snapshots that the device has filled. `is_idle` says that none of them is running.
void save_finished(Device& device, bool is_idle);
// The command buffer has been reset or freed, so it is not running.
void forget_commands(Device& device, Commands& commands);

void leave_out(Device& device, const Pipeline& pipeline, const std::string& reason);
// Says in the journal that nothing was lost.
void end_journal(Device& device);

}  // namespace coopcheck::layer
