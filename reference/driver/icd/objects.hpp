#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "reference/driver/icd/api.hpp"

namespace coopcheck::driver {

inline constexpr uint32_t max_push_constant_bytes = 256;
inline constexpr uint32_t max_descriptor_sets = 8;
inline constexpr uint32_t max_uniform_buffer_range = 65536;
inline constexpr uint32_t uniform_buffer_alignment = 16;
inline constexpr uint32_t max_group_count = 65535;
// Of every allocation and every buffer in one.
inline constexpr size_t memory_alignment = 256;
inline constexpr VkDeviceSize least_allocation_limit = VkDeviceSize{1} << 30U;
inline VkDeviceSize max_allocation_bytes(const Capabilities& profile) {
  return std::max(least_allocation_limit, VkDeviceSize{profile.buffer_mebibytes} << 20U);
}
// Names the format of pipeline caches and shader binaries.
inline constexpr std::array<uint8_t, VK_UUID_SIZE> format_uuid{'c', 'o', 'o', 'p', 'c', 'h', 'e', 'c', 'k', 1};

// Descriptors and commands hold copies, so one that outlives its VkBuffer or its memory cannot crash the driver.
struct Buffer {
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
  std::shared_ptr<std::byte> start;  // Null until memory is bound.

  [[nodiscard]] std::span<std::byte> whole() const { return {start.get(), size}; }
  // `length` may be VK_WHOLE_SIZE. A range outside the buffer is diagnosed under `rule`.
  [[nodiscard]] std::span<std::byte> range(VkDeviceSize offset, VkDeviceSize length, const char* rule) const;
  void require_usage(VkBufferUsageFlags needed, const char* rule) const;
};

struct Descriptor {
  Buffer buffer;
  std::span<std::byte> range;  // Empty until the descriptor is written.
};

struct DescriptorArray {
  VkDescriptorType type{};
  std::vector<Descriptor> elements;
};

// By binding number.
using DescriptorArrays = std::map<uint32_t, DescriptorArray>;

struct Compiled;

// What is bound while one command buffer runs.
struct ComputeState {
  VkDevice device = VK_NULL_HANDLE;
  std::shared_ptr<const Compiled> shader;
  std::map<uint32_t, std::vector<BufferBinding>> sets;
  std::array<std::byte, max_push_constant_bytes> push_constants{};
};

using Action = std::function<void(ComputeState&)>;

struct SemaphoreValue {
  VkSemaphore semaphore;
  uint64_t value;
};

struct Submission {
  std::vector<SemaphoreValue> waits;
  std::vector<VkCommandBuffer> command_buffers;
  std::vector<SemaphoreValue> signals;
  VkFence fence = VK_NULL_HANDLE;
};

}  // namespace coopcheck::driver

// NOLINTBEGIN(readability-identifier-naming): Vulkan's handles are pointers to structures of these names.
struct VkPhysicalDevice_T : coopcheck::driver::Dispatchable {
  coopcheck::Capabilities profile;
};

struct VkDebugUtilsMessengerEXT_T : VkDebugUtilsMessengerCreateInfoEXT {};

struct VkInstance_T : coopcheck::driver::Dispatchable {
  coopcheck::driver::Behaviour behaviour;
  VkPhysicalDevice_T physical;
  bool is_mutable = false;  // See mutants.hpp.
  std::mutex mutex;
  std::list<VkDebugUtilsMessengerEXT_T> messengers;
  std::set<std::string> reported;  // While it keeps going.
};

struct VkQueue_T : coopcheck::driver::Dispatchable {
  VkDevice device = VK_NULL_HANDLE;
};

struct VkDevice_T : coopcheck::driver::Dispatchable {
  coopcheck::FeatureSet enabled;
  bool has_later_queue_family = false;
  VkQueue_T queue;           // It stands for every queue.
  uint64_t nanoseconds = 0;  // The simulated clock, which only the running submission touches.

  // It guards what follows, and the state of every fence and semaphore.
  std::mutex mutex;
  std::condition_variable progress;
  std::deque<coopcheck::driver::Submission> pending;  // The first may be running.
  bool running = false;
  bool lost = false;
  std::map<VkBuffer, coopcheck::driver::Buffer> addressed;  // Those whose address the application has asked for.

  [[nodiscard]] const coopcheck::Capabilities& profile() const { return instance->physical.profile; }
};

struct VkBuffer_T : coopcheck::driver::Buffer {};

struct VkDescriptorSet_T {
  coopcheck::driver::DescriptorArrays bindings;
};

struct VkPipeline_T {
  std::shared_ptr<const coopcheck::driver::Compiled> shader;
};

struct VkShaderEXT_T {
  std::shared_ptr<const coopcheck::driver::Compiled> shader;
  std::vector<uint32_t> binary;
};

struct VkCommandBuffer_T : coopcheck::driver::Dispatchable {
  VkDevice device = VK_NULL_HANDLE;
  std::vector<coopcheck::driver::Action> actions;
};
// NOLINTEND(readability-identifier-naming)

namespace coopcheck::driver {

// An action that draws a diagnosis is reported and abandoned, and the rest go on. Throws DeviceLost.
void run_commands(VkCommandBuffer commands);

// Diagnoses an offset that the device's alignment does not allow for a descriptor of that type.
void require_aligned(VkDevice device, VkDescriptorType type, VkDeviceSize offset, const char* rule);

VkPhysicalDeviceMemoryProperties memory_properties_of(const Capabilities& profile);

}  // namespace coopcheck::driver
