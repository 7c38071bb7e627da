// Memory and buffers. A device address is the host's pointer.

#include <fmt/format.h>

#include "reference/driver/icd/objects.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
struct VkDeviceMemory_T {
  std::shared_ptr<std::byte> start;
  VkDeviceSize size = 0;
  bool host_visible = false;
};

namespace coopcheck::driver {
namespace {

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                  VkDeviceMemory* created) {
  const VkPhysicalDeviceMemoryProperties memory = memory_properties_of(device->profile());
  require(info->memoryTypeIndex < memory.memoryTypeCount, "VUID-vkAllocateMemory-pAllocateInfo-01714",
          "the device has no such memory type");
  if (info->allocationSize > max_allocation_bytes(device->profile())) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  static constexpr std::align_val_t alignment{memory_alignment};
  auto* const bytes = static_cast<std::byte*>(::operator new(info->allocationSize, alignment, std::nothrow));
  if (bytes == nullptr) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  // Zeros would hide a program that counts on them. But a huge allocation costs nothing as long as it is untouched.
  if (info->allocationSize <= least_allocation_limit) std::fill_n(bytes, info->allocationSize, std::byte{0xcd});
  const VkMemoryPropertyFlags flags = memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
  *created = new VkDeviceMemory_T{{bytes, [](std::byte* start) { ::operator delete(start, alignment); }},
                                  info->allocationSize,
                                  (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0};
  return VK_SUCCESS;
}

VkResult map(VkDevice /*device*/, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize /*size*/,
             VkMemoryMapFlags /*flags*/, void** pointer) {
  require(memory->host_visible, "VUID-vkMapMemory-memory-00682", "the memory is not host-visible");
  require(offset < memory->size, "VUID-vkMapMemory-offset-00679", "the offset lies beyond the memory");
  *pointer = memory->start.get() + offset;
  return VK_SUCCESS;
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info, const VkAllocationCallbacks* /*allocator*/,
                       VkBuffer* created) {
  require(info->size > 0, "VUID-VkBufferCreateInfo-size-00912", "a buffer has no size");
  if (info->size > max_allocation_bytes(device->profile())) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  *created = new VkBuffer_T{{info->size, info->usage}};
  return VK_SUCCESS;
}

void destroy_buffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks* /*allocator*/) {
  const std::scoped_lock lock(device->mutex);
  device->addressed.erase(buffer);
  delete buffer;
}

VkMemoryRequirements requirements_for(VkDevice device, VkDeviceSize size) {
  return {size, memory_alignment, (1U << memory_properties_of(device->profile()).memoryTypeCount) - 1};
}

void write_requirements(VkDevice device, VkDeviceSize size, VkMemoryRequirements2& out) {
  out.memoryRequirements = requirements_for(device, size);
  for (auto* link = static_cast<VkBaseOutStructure*>(out.pNext); link != nullptr; link = link->pNext) {
    if (link->sType != VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS) continue;
    *reinterpret_cast<VkMemoryDedicatedRequirements*>(link) = {link->sType, link->pNext, VK_FALSE, VK_FALSE};
  }
}

void get_requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* out) {
  *out = requirements_for(device, buffer->size);
}

void get_requirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2* info, VkMemoryRequirements2* out) {
  write_requirements(device, info->buffer->size, *out);
}

void predict_requirements(VkDevice device, const VkDeviceBufferMemoryRequirements* info, VkMemoryRequirements2* out) {
  write_requirements(device, info->pCreateInfo->size, *out);
}

VkResult bind(VkDevice /*device*/, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  require(offset % memory_alignment == 0, "VUID-vkBindBufferMemory-None-10739",
          "a buffer is bound at an offset that is not a multiple of its alignment");
  require(offset <= memory->size && buffer->size <= memory->size - offset, "VUID-vkBindBufferMemory-None-10741",
          "a buffer does not fit into its memory");
  buffer->start = {memory->start, memory->start.get() + offset};
  return VK_SUCCESS;
}

VkResult bind2(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count)) bind(device, info.buffer, info.memory, info.memoryOffset);
  return VK_SUCCESS;
}

VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo* info) {
  require(device->enabled.has(Feature::buffer_device_address),
          "VUID-vkGetBufferDeviceAddress-bufferDeviceAddress-03324", "bufferDeviceAddress is not enabled");
  const Buffer& buffer = *info->buffer;
  buffer.require_usage(VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, "VUID-VkBufferDeviceAddressInfo-buffer-02601");
  const std::byte* const start = buffer.range(0, VK_WHOLE_SIZE, "vkGetBufferDeviceAddress").data();
  const std::scoped_lock lock(device->mutex);
  device->addressed[info->buffer] = buffer;
  return reinterpret_cast<uintptr_t>(start);
}

}  // namespace

std::span<std::byte> Buffer::range(VkDeviceSize offset, VkDeviceSize length, const char* rule) const {
  require(start != nullptr, "coopcheck-buffer-without-memory", "a buffer is used before memory is bound to it");
  if (length == VK_WHOLE_SIZE) length = size - std::min(offset, size);
  if (offset >= size || length == 0 || length > size - offset) {
    throw Diagnosis(rule, fmt::format("{} bytes at offset {} are no range of a buffer of {}", length, offset, size));
  }
  return {start.get() + offset, length};
}

void Buffer::require_usage(VkBufferUsageFlags needed, const char* rule) const {
  if ((usage & needed) == 0) throw Diagnosis(rule, fmt::format("a buffer lacks the usage bit {:#x}", needed));
}

VkPhysicalDeviceMemoryProperties memory_properties_of(const Capabilities& profile) {
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  const VkMemoryHeap own{4 * (VkDeviceSize{profile.buffer_mebibytes} << 20U), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
  if (profile.identity.device_type != DeviceType::discrete_gpu) return {1, {{local | visible, 0}}, 1, {own}};
  return {2, {{local, 0}, {visible, 1}}, 2, {own, {own.size, 0}}};
}

Commands memory_commands() {
  return {COOPCHECK_COMMAND(vkAllocateMemory, allocate),
          COOPCHECK_COMMAND(vkFreeMemory, destroy<VkDeviceMemory>),
          COOPCHECK_COMMAND(vkMapMemory, map),
          COOPCHECK_NOTHING_TO_DO(vkUnmapMemory),
          COOPCHECK_NOTHING_TO_DO(vkFlushMappedMemoryRanges),
          COOPCHECK_NOTHING_TO_DO(vkInvalidateMappedMemoryRanges),
          COOPCHECK_COMMAND(vkCreateBuffer, create_buffer),
          COOPCHECK_COMMAND(vkDestroyBuffer, destroy_buffer),
          COOPCHECK_COMMAND(vkGetBufferMemoryRequirements, get_requirements),
          COOPCHECK_COMMAND(vkGetBufferMemoryRequirements2, get_requirements2),
          COOPCHECK_COMMAND(vkGetDeviceBufferMemoryRequirements, predict_requirements),
          COOPCHECK_COMMAND(vkBindBufferMemory, bind),
          COOPCHECK_COMMAND(vkBindBufferMemory2, bind2),
          COOPCHECK_COMMAND(vkGetBufferDeviceAddress, get_address)};
}

}  // namespace coopcheck::driver
