#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "layer/journal.hpp"
#include "layer/next.hpp"

// What the layer knows of an application's objects.
namespace coopcheck::layer {

// The driver's object goes when the application has destroyed it, and no copy of ours needs it any more.
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (destroy) destroy();
  }
  std::function<void()> destroy;
};

struct Memory : Owned {
  uint64_t number = 0;
};

struct Buffer : Owned {
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  bool can_be_copied = false;
  std::weak_ptr<Memory> memory;
  VkDeviceSize memory_offset = 0;
  VkDeviceAddress address = 0;  // Once the application has asked for it.
};

struct Slot {
  uint32_t set = 0;
  uint32_t binding = 0;
  auto operator<=>(const Slot&) const = default;
};

struct Pipeline {
  std::string id;    // A hash of all that decides its code.
  std::string name;  // From VK_EXT_debug_utils.
  std::vector<uint32_t> code;
  Json state;
  std::set<Slot> slots;
  bool has_matrices = false;
  bool has_addresses = false;
  std::string obstacle;  // Why none of its dispatches can be recorded.

  [[nodiscard]] const std::string& label() const { return name.empty() ? id : name; }
};

using SetLayout = std::map<uint32_t, VkDescriptorSetLayoutBinding>;

struct Descriptor {
  std::weak_ptr<Buffer> buffer;
  VkDeviceSize offset = 0;
  VkDeviceSize range = 0;
};

struct DescriptorSet {
  std::shared_ptr<const SetLayout> layout;
  std::map<std::pair<uint32_t, uint32_t>, Descriptor> descriptors;  // By binding and element.
  uint64_t updates = 0;
};

struct BoundSet {
  std::shared_ptr<DescriptorSet> set;
  std::map<uint32_t, uint32_t> dynamic_offsets;  // By binding.
  bool is_pushed = false;
};

struct UpdateTemplate {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  VkPipelineBindPoint bind_point = VK_PIPELINE_BIND_POINT_COMPUTE;
};

struct Snapshot;

struct Commands {
  VkCommandPool pool = VK_NULL_HANDLE;
  std::shared_ptr<Pipeline> pipeline;
  std::map<uint32_t, BoundSet> sets;
  std::array<std::byte, most_push_constant_bytes> pushed{};
  bool is_conditional = false;
  std::vector<std::shared_ptr<Snapshot>> snapshots;
  std::map<std::shared_ptr<Pipeline>, uint64_t> dispatches;
  std::set<std::pair<std::shared_ptr<Pipeline>, std::string>> left_out;  // With the reason.
};

struct Settings {
  std::string folder;
  uint64_t each = 2;
  std::string only;
};

struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  Next next;
  Settings settings;
  VkPhysicalDeviceMemoryProperties memory_properties{};
  FeatureSet enabled;
  std::unique_ptr<Journal> journal;

  std::mutex mutex;  // Guards what follows, and the journal.
  uint64_t memories_made = 0;
  uint64_t dispatches_recorded = 0;
  std::unordered_map<VkDeviceMemory, std::shared_ptr<Memory>> memories;
  std::unordered_map<VkBuffer, std::shared_ptr<Buffer>> buffers;
  std::unordered_map<VkShaderModule, std::vector<uint32_t>> modules;
  std::unordered_map<uint64_t, std::shared_ptr<Pipeline>> pipelines;
  std::unordered_map<uint64_t, std::shared_ptr<Pipeline>> shader_objects;
  std::unordered_map<VkDescriptorSetLayout, std::shared_ptr<const SetLayout>> set_layouts;
  std::unordered_map<VkPipelineLayout, std::vector<std::shared_ptr<const SetLayout>>> pipeline_layouts;
  std::unordered_map<VkDescriptorSet, std::shared_ptr<DescriptorSet>> sets;
  std::unordered_map<VkDescriptorUpdateTemplate, UpdateTemplate> templates;
  std::map<std::string, uint64_t> taken;      // Snapshots, by pipeline and size.
  std::map<std::string, uint64_t> submitted;  // Dispatches, by pipeline.
  std::set<std::pair<std::string, std::string>> left_out;
  std::multiset<std::string> compiling;
  std::string last_submission;
  bool is_lost = false;
  std::vector<std::shared_ptr<Snapshot>> pending;  // Submitted and not yet saved, in order.
  std::unordered_map<VkCommandBuffer, Commands> commands;
};

// Of a device, a queue or a command buffer.
Device& device_of(const void* handle);

// A device, with its mutex held.
class Locked {
 public:
  explicit Locked(const void* handle) : device_(&device_of(handle)), lock_(device_->mutex) {}
  Device* operator->() const { return device_; }
  Device& operator*() const { return *device_; }

 private:
  Device* device_;
  std::scoped_lock<std::mutex> lock_;
};

// Tells the journal what a crash would interrupt.
void note_work(Device& device);

}  // namespace coopcheck::layer
