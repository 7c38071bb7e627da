#include "framework/agent/arena.hpp"

namespace coopcheck {
namespace {

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

struct Access {
  VkPipelineStageFlags stage;
  VkAccessFlags access;
};
constexpr Access transfer{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Access shader{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT};
constexpr Access host{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

void barrier(const LogicalDevice& device, VkCommandBuffer commands, Access from, Access to) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, from.access, to.access};
  device.vk().vkCmdPipelineBarrier(commands, from.stage, to.stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void copy(const LogicalDevice& device, VkCommandBuffer commands, VkBuffer from, VkBuffer to,
          const VkBufferCopy& region) {
  device.vk().vkCmdCopyBuffer(commands, from, to, 1, &region);
}

uint32_t memory_type(const LogicalDevice& device, uint32_t allowed, VkMemoryPropertyFlags best,
                     VkMemoryPropertyFlags least) {
  for (const VkMemoryPropertyFlags wanted : {best, least}) {
    if (const auto type = device.memory_type(allowed, wanted)) return *type;
  }
  throw RequestFailed(Problem::failed, "the device has no memory type for buffers");
}

}  // namespace

OwnedBuffer create_buffer(const LogicalDevice& device, VkDeviceSize size) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = size,
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                   VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  if (device.features().has(Feature::buffer_device_address)) info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  OwnedBuffer buffer(device);
  require_success(device.vk().vkCreateBuffer(device.handle(), &info, nullptr, buffer.out()), "vkCreateBuffer");
  return buffer;
}

VkMemoryRequirements requirements_of(const LogicalDevice& device, const OwnedBuffer& buffer) {
  VkMemoryRequirements requirements{};
  device.vk().vkGetBufferMemoryRequirements(device.handle(), buffer.get(), &requirements);
  return requirements;
}

Arena::Arena(const LogicalDevice& device, size_t size, VkDeviceSize lead)
    : device_(&device),
      size_(size),
      lead_(lead),
      local_{decltype(Block::memory)(device), create_buffer(device, lead + size)} {
  const uint32_t allowed = requirements_of(device, local_.whole).memoryTypeBits;
  if (const auto unified = device.memory_type(allowed, local | cached)) {
    allocate(local_, *unified);
  } else {
    allocate(local_, memory_type(device, allowed, local, 0));
    allocate(staging_.emplace(Block{decltype(Block::memory)(device), create_buffer(device, size)}),
             memory_type(device, allowed, cached, coherent));
  }
  const Block& visible = staging_ ? *staging_ : local_;
  void* mapped = nullptr;
  require_success(
      device.vk().vkMapMemory(device.handle(), visible.memory.get(), staging_ ? 0 : lead, VK_WHOLE_SIZE, 0, &mapped),
      "vkMapMemory");
  host_bytes_ = static_cast<uint8_t*>(mapped);
}

void Arena::allocate(Block& block, uint32_t memory_type) const {
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  device_->features().has(Feature::buffer_device_address) ? &addressable : nullptr,
                                  requirements_of(*device_, block.whole).size, memory_type};
  const VolkDeviceTable& vk = device_->vk();
  require_success(vk.vkAllocateMemory(device_->handle(), &info, nullptr, block.memory.out()), "vkAllocateMemory");
  require_success(vk.vkBindBufferMemory(device_->handle(), block.whole.get(), block.memory.get(), 0),
                  "vkBindBufferMemory");
}

void Arena::upload(VkCommandBuffer commands, size_t used) const {
  // Submitting makes the host's writes visible.
  if (!staging_) return;
  copy(*device_, commands, staging_->whole.get(), local_.whole.get(), {0, lead_, used});
  barrier(*device_, commands, transfer, {shader.stage | transfer.stage, shader.access | transfer.access});
}

void Arena::download(VkCommandBuffer commands, size_t used) const {
  barrier(*device_, commands, shader, staging_ ? transfer : host);
  if (!staging_) return;
  copy(*device_, commands, local_.whole.get(), staging_->whole.get(), {lead_, 0, used});
  barrier(*device_, commands, transfer, host);
}

}  // namespace coopcheck
