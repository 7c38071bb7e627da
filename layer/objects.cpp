// Buffers and their memory.
#include "layer/device.hpp"

// NOLINTBEGIN(readability-identifier-naming): a hook has the name of its Vulkan command.
namespace coopcheck::layer {
namespace {

template <class Handle, class Object, class Destroy>
void give_up(std::unordered_map<Handle, std::shared_ptr<Object>>& objects, VkDevice device, Handle handle,
             const VkAllocationCallbacks* allocator, Destroy destroy) {
  const auto node = objects.extract(handle);
  if (node.empty()) return destroy(device, handle, allocator);
  node.mapped()->destroy = [=, callbacks = allocator != nullptr ? std::optional(*allocator) : std::nullopt] {
    destroy(device, handle, callbacks ? &*callbacks : nullptr);
  };
}

VkResult CreateBuffer(VkDevice handle, const VkBufferCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkBuffer* made) {
  VkBufferCreateInfo changed = *info;
  changed.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  // This structure overrides the usage. It can be replaced only at the head of the chain.
  const auto* usage =
      in_chain<VkBufferUsageFlags2CreateInfo>(info->pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO);
  VkBufferUsageFlags2CreateInfo wider{};
  if (usage != nullptr && usage == info->pNext) {
    wider = {usage->sType, usage->pNext, usage->usage | VK_BUFFER_USAGE_2_TRANSFER_SRC_BIT};
    changed.pNext = usage = &wider;
  }
  const VkResult result = device_of(handle).next.CreateBuffer(handle, &changed, allocator, made);
  if (result != VK_SUCCESS) return result;
  const auto buffer = std::make_shared<Buffer>();
  buffer->handle = *made;
  buffer->size = info->size;
  buffer->can_be_copied = (usage == nullptr || (usage->usage & VK_BUFFER_USAGE_2_TRANSFER_SRC_BIT) != 0) &&
                          (info->flags & (VK_BUFFER_CREATE_PROTECTED_BIT | VK_BUFFER_CREATE_SPARSE_BINDING_BIT)) == 0;
  Locked(handle)->buffers[*made] = buffer;
  return result;
}

void DestroyBuffer(VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks* allocator) {
  const Locked device(handle);
  give_up(device->buffers, handle, buffer, allocator, device->next.DestroyBuffer);
}

VkResult AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                        VkDeviceMemory* made) {
  const VkResult result = device_of(handle).next.AllocateMemory(handle, info, allocator, made);
  if (result != VK_SUCCESS) return result;
  const Locked device(handle);
  (device->memories[*made] = std::make_shared<Memory>())->number = ++device->memories_made;
  return result;
}

void FreeMemory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const Locked device(handle);
  give_up(device->memories, handle, memory, allocator, device->next.FreeMemory);
}

void note_binding(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  const Locked device(handle);
  if (!device->buffers.contains(buffer) || !device->memories.contains(memory)) return;
  device->buffers[buffer]->memory = device->memories[memory];
  device->buffers[buffer]->memory_offset = offset;
}

VkResult BindBufferMemory(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  note_binding(handle, buffer, memory, offset);
  return device_of(handle).next.BindBufferMemory(handle, buffer, memory, offset);
}

VkResult BindBufferMemory2(VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count)) note_binding(handle, info.buffer, info.memory, info.memoryOffset);
  return device_of(handle).next.BindBufferMemory2(handle, count, infos);
}

VkDeviceAddress GetBufferDeviceAddress(VkDevice handle, const VkBufferDeviceAddressInfo* info) {
  const Locked device(handle);
  const VkDeviceAddress address = device->next.GetBufferDeviceAddress(handle, info);
  if (device->buffers.contains(info->buffer)) device->buffers[info->buffer]->address = address;
  return address;
}

}  // namespace

std::vector<Hook> object_hooks() { return {COOPCHECK_OBJECT_HOOKS(COOPCHECK_HOOK)}; }

}  // namespace coopcheck::layer
// NOLINTEND(readability-identifier-naming)
