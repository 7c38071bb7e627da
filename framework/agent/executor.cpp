#include "framework/agent/executor.hpp"

#include <bit>
#include <chrono>

#include "framework/agent/stopwatch.hpp"
#include "framework/agent/timing.hpp"
#include "framework/model/device/multiples.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t most_descriptors = 16;
constexpr size_t smallest_arena = size_t{1} << 20U;
// Cases count on a buffer's address being a multiple of this.
constexpr size_t base_alignment = 256;

VkDeviceSize lead_of(const protocol::RunDispatch& dispatch) { return VkDeviceSize{dispatch.lead_mebibytes} << 20U; }

}  // namespace

Executor::Executor(const LogicalDevice& device) : device_(&device) {
  const VolkDeviceTable& vk = device.vk();
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device.queue_family()};
  require_success(vk.vkCreateCommandPool(device.handle(), &pool, nullptr, command_pool_.out()), "vkCreateCommandPool");
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool_.get(),
                                           .commandBufferCount = 1};
  require_success(vk.vkAllocateCommandBuffers(device.handle(), &buffer, &commands_), "vkAllocateCommandBuffers");

  const std::array sizes{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, most_descriptors},
                         VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, most_descriptors}};
  const VkDescriptorPoolCreateInfo descriptors{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = 1,
                                               .poolSizeCount = sizes.size(),
                                               .pPoolSizes = sizes.data()};
  require_success(vk.vkCreateDescriptorPool(device.handle(), &descriptors, nullptr, descriptor_pool_.out()),
                  "vkCreateDescriptorPool");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  require_success(vk.vkCreateFence(device.handle(), &fence, nullptr, fence_.out()), "vkCreateFence");
}

// Each VkBuffer ends with its descriptor's range, so its guards lie outside it, in the same allocation. But
// robustBufferAccess2 must stop at the range even where the buffer goes on, so under it the buffer holds the last
// guard.
std::vector<Executor::Placed> Executor::place(const protocol::RunDispatch& dispatch) {
  std::vector<Placed> placed;
  size_t end = 0;
  const size_t beyond_range = device_->features().has(Feature::robust_buffer_access2) ? guard_bytes : 0;
  const VkDeviceSize lead = lead_of(dispatch);
  for (const protocol::BufferImage& buffer : dispatch.buffers) {
    require_valid(buffer.size != 0, "the case has an empty buffer");
    const VkDeviceSize own_lead = placed.empty() ? lead : 0;
    const VkDeviceSize size = own_lead + buffer.descriptor_offset + buffer.size + beyond_range;
    OwnedBuffer created = create_buffer(*device_, size);
    const VkMemoryRequirements needs = requirements_of(*device_, created);
    if (needs.size < size) throw RequestFailed(Problem::failed, "vkGetBufferMemoryRequirements gave too small a size");
    const size_t alignment = std::max<size_t>(needs.alignment, base_alignment);
    const size_t start = round_up(end + guard_bytes, alignment);
    placed.push_back({std::move(created), start - guard_bytes});
    end = start + (needs.size - own_lead) + guard_bytes;
  }
  if (!arena_ || arena_->size() < end) {
    arena_.reset();
    arena_ = std::make_unique<Arena>(*device_, std::max(std::bit_ceil(end), smallest_arena), lead);
  }
  for (const Placed& each : placed) {
    const VkDeviceSize offset = (&each == placed.data() ? 0 : lead) + each.frame_offset + guard_bytes;
    require_success(device_->vk().vkBindBufferMemory(device_->handle(), each.buffer.get(), arena_->memory(), offset),
                    "vkBindBufferMemory");
  }
  return placed;
}

VkDescriptorSet Executor::describe(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch,
                                   std::span<const Placed> placed) {
  const VolkDeviceTable& vk = device_->vk();
  require_success(vk.vkResetDescriptorPool(device_->handle(), descriptor_pool_.get(), 0), "vkResetDescriptorPool");
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         descriptor_pool_.get(), 1, pipeline.set_layout()};
  VkDescriptorSet set = VK_NULL_HANDLE;
  require_success(vk.vkAllocateDescriptorSets(device_->handle(), &info, &set), "vkAllocateDescriptorSets");
  for (const VkDescriptorSetLayoutBinding& binding : pipeline.bindings()) {
    require_valid(binding.binding < placed.size(), "the shader declares a buffer that the case does not give");
    const protocol::BufferImage& buffer = dispatch.buffers[binding.binding];
    const VkDeviceSize size = (binding.binding == 0 ? lead_of(dispatch) : 0) + buffer.size;
    if (binding.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && size > device_->limits().maxUniformBufferRange)
      throw RequestFailed(Problem::unable, "a uniform buffer exceeds the device's maxUniformBufferRange");
    const VkDescriptorBufferInfo range{placed[binding.binding].buffer.get(), buffer.descriptor_offset, size};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = binding.descriptorType,
                                     .pBufferInfo = &range};
    vk.vkUpdateDescriptorSets(device_->handle(), 1, &write, 0, nullptr);
  }
  return set;
}

void Executor::put_addresses(const protocol::RunDispatch& dispatch, std::span<const Placed> placed, Bytes& pushed,
                             std::span<Bytes> frames) const {
  for (const auto& [offset, buffer, holder] : dispatch.addresses) {
    const bool is_pushed = holder == AddressPatch::pushed;
    require_valid(buffer < placed.size() && (is_pushed || holder < placed.size()), "the case misplaces an address");
    const std::span<uint8_t> room = is_pushed ? pushed
                                              : std::span(frames[holder])
                                                    .subspan(guard_bytes + dispatch.buffers[holder].descriptor_offset,
                                                             dispatch.buffers[holder].size);
    require_valid(uint64_t{offset} + sizeof(VkDeviceAddress) <= room.size(), "the case misplaces an address");
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                         placed[buffer].buffer.get()};
    const VkDeviceAddress address =
        device_->vk().vkGetBufferDeviceAddress(device_->handle(), &info) + dispatch.buffers[buffer].descriptor_offset;
    std::memcpy(&room[offset], &address, sizeof address);
  }
}

void Executor::submit_and_wait() {
  const VolkDeviceTable& vk = device_->vk();
  require_success(vk.vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
  require_success(vk.vkResetFences(device_->handle(), 1, fence_.address()), "vkResetFences");
  device_->submit(commands_, fence_.get());
  // The host keeps the time.
  require_success(vk.vkWaitForFences(device_->handle(), 1, fence_.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
  require_success(vk.vkResetCommandPool(device_->handle(), command_pool_.get(), 0), "vkResetCommandPool");
}

protocol::Changes Executor::run(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch) {
  require_valid(!dispatch.buffers.empty(), "the case has no buffer");
  require_valid(dispatch.lead_mebibytes <= most_lead_mebibytes, "the case's first buffer is too large");
  if (dispatch.lead_mebibytes == 0) return run_placed(pipeline, dispatch, place(dispatch));
  // So much memory is held by one thread at a time, and no longer than it is needed.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  Executor own(*device_);
  return own.run_placed(pipeline, dispatch, own.place_if_there_is_room(dispatch));
}

std::vector<Executor::Placed> Executor::place_if_there_is_room(const protocol::RunDispatch& dispatch) {
  try {
    return place(dispatch);
  } catch (const RequestFailed& failed) {
    if (failed.problem != Problem::out_of_memory) throw;
    throw RequestFailed(Problem::unable, "the device has no room for a buffer of " +
                                             std::to_string(dispatch.lead_mebibytes) + " MiB: " + failed.what());
  }
}

protocol::Changes Executor::run_placed(const ComputePipeline& pipeline, const protocol::RunDispatch& dispatch,
                                       std::span<const Placed> placed) {
  VkDescriptorSet set = describe(pipeline, dispatch, placed);
  Bytes constants = dispatch.push_constants;
  constants.resize(most_push_constant_bytes);
  const auto frame_in_arena = [&](size_t i) { return arena_->host_bytes() + placed[i].frame_offset; };
  std::vector<Bytes> frames(placed.size());
  std::ranges::transform(dispatch.buffers, frames.begin(), protocol::frame_of);
  put_addresses(dispatch, placed, constants, frames);
  const size_t used = placed.back().frame_offset + frames.back().size();

  // Each submission starts from the same bytes, so none is credited with the work of another. Gives its seconds.
  const auto submit = [&](const Stopwatch* stopwatch, bool dispatches) {
    for (size_t i = 0; i < frames.size(); ++i) std::ranges::copy(frames[i], frame_in_arena(i));
    const VolkDeviceTable& vk = device_->vk();
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require_success(vk.vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
    arena_->upload(commands_, used);
    pipeline.bind(commands_);
    vk.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(), 0, 1, &set, 0, nullptr);
    vk.vkCmdPushConstants(commands_, pipeline.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, pipeline.pushed_bytes(),
                          constants.data());
    if (stopwatch != nullptr) stopwatch->start(commands_);
    if (dispatches) vk.vkCmdDispatch(commands_, dispatch.workgroups[0], dispatch.workgroups[1], dispatch.workgroups[2]);
    if (stopwatch != nullptr) stopwatch->stop(commands_);
    arena_->download(commands_, used);
    const auto start = std::chrono::steady_clock::now();
    submit_and_wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const auto read_back = [&] {
    std::vector<protocol::Patch> patches(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      // In one pass, since the memory may be uncached.
      patches[i] = protocol::patch_between(frames[i], Bytes(frame_in_arena(i), frame_in_arena(i) + frames[i].size()));
    }
    return patches;
  };
  submit(nullptr, true);
  protocol::Changes changes{read_back()};
  if (!dispatch.is_timed) return changes;

  const Stopwatch stopwatch(*device_);
  changes.timings = timings_of([&](uint32_t turns) {
    const std::array both{turns, turns};
    std::memcpy(constants.data(), both.data(), sizeof both);
    const double own_seconds = submit(&stopwatch, turns > 0);
    if (const auto left = read_back(); turns > 0 && left != changes.frames) add_distinct(changes.timed_frames, left);
    return Sample{stopwatch.seconds(), own_seconds};
  });
  return changes;
}

}  // namespace coopcheck
