// The commands that bind state and dispatch.

#include <cstring>

#include "reference/driver/engine/mutants.hpp"
#include "reference/driver/icd/objects.hpp"
#include "reference/driver/icd/stage.hpp"

namespace coopcheck::driver {
namespace {

using Groups = std::array<uint32_t, 3>;

void bind_program(VkCommandBuffer commands, std::shared_ptr<const Compiled> shader) {
  commands->actions.emplace_back([bound = std::move(shader)](ComputeState& state) { state.shader = bound; });
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint /*point*/, VkPipeline pipeline) {
  require(pipeline != VK_NULL_HANDLE, "VUID-vkCmdBindPipeline-pipeline-parameter", "the pipeline is null");
  bind_program(commands, pipeline->shader);
}

void bind_shaders(VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits* stages,
                  const VkShaderEXT* shaders) {
  for (uint32_t i = 0; i < count; ++i) {
    if (stages[i] != VK_SHADER_STAGE_COMPUTE_BIT) continue;
    bind_program(commands, shaders != nullptr && shaders[i] != VK_NULL_HANDLE ? shaders[i]->shader : nullptr);
  }
}

// A descriptor as it is bound, which keeps its memory alive.
struct Bound {
  BufferBinding binding;
  Buffer buffer;
};

// Leaves out the descriptors that were never written, and consumes one of `offsets` for each dynamic one.
std::vector<Bound> bound_descriptors(VkDevice device, uint32_t number, VkDescriptorSet set,
                                     std::span<const uint32_t>& offsets) {
  std::vector<Bound> bound;
  for (const auto& [binding, array] : set->bindings) {
    const bool uniform = array.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    for (uint32_t element = 0; element < array.elements.size(); ++element) {
      uint32_t shift = 0;
      if (uniform || array.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) {
        require(!offsets.empty(), "VUID-vkCmdBindDescriptorSets-dynamicOffsetCount-00359", "too few dynamic offsets");
        shift = std::exchange(offsets, offsets.subspan(1)).front();
        require_aligned(device, array.type, shift,
                        uniform ? "VUID-vkCmdBindDescriptorSets-pDynamicOffsets-01971"
                                : "VUID-vkCmdBindDescriptorSets-pDynamicOffsets-01972");
      }
      const auto& [buffer, range] = array.elements[element];
      if (range.empty()) continue;
      const VkDeviceSize offset = range.data() - buffer.start.get() + shift;
      bound.push_back({{number, binding, element,
                        buffer.range(offset, range.size(), "VUID-vkCmdBindDescriptorSets-pDescriptorSets-01979"),
                        buffer.whole(), (buffer.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0},
                       buffer});
    }
  }
  return bound;
}

// No descriptor may be updated after it is bound, so the sets are read now.
void bind_sets(VkCommandBuffer commands, VkPipelineBindPoint /*point*/, VkPipelineLayout /*layout*/, uint32_t first,
               uint32_t count, const VkDescriptorSet* sets, uint32_t offset_count, const uint32_t* dynamic_offsets) {
  std::span offsets(dynamic_offsets, offset_count);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t number = first + i;
    require(sets[i] != VK_NULL_HANDLE, "VUID-vkCmdBindDescriptorSets-pDescriptorSets-06563", "a set is null");
    commands->actions.emplace_back(
        [number, all = bound_descriptors(commands->device, number, sets[i], offsets)](ComputeState& state) {
          state.sets[number].clear();
          for (const Bound& bound : all) state.sets[number].push_back(bound.binding);
        });
  }
}

void push_constants(VkCommandBuffer commands, VkPipelineLayout /*layout*/, VkShaderStageFlags /*stages*/,
                    uint32_t offset, uint32_t size, const void* values) {
  require(offset < max_push_constant_bytes && size <= max_push_constant_bytes - offset,
          "VUID-vkCmdPushConstants-size-00371", "the push constants exceed maxPushConstantsSize");
  const auto* const start = static_cast<const std::byte*>(values);
  std::vector bytes(start, start + size);
  if (size > 0) bytes[0] = static_cast<std::byte>(as_planted(static_cast<uint8_t>(bytes[0])));
  commands->actions.emplace_back([offset, bytes = std::move(bytes)](ComputeState& state) {
    std::ranges::copy(bytes, state.push_constants.begin() + offset);
  });
}

// A shader may hold an address that the application asked for, or one that a tensor load derived from a descriptor.
std::vector<std::span<std::byte>> addressable_buffers(VkDevice device, const std::vector<BufferBinding>& bound) {
  std::vector<std::span<std::byte>> buffers;
  for (const BufferBinding& binding : bound) {
    if (binding.addressable) buffers.push_back(binding.buffer);
  }
  const std::scoped_lock lock(device->mutex);
  for (const auto& [handle, buffer] : device->addressed) buffers.push_back(buffer.whole());
  return buffers;
}

// Buffers may overlap, and then the one that reaches furthest counts.
std::span<std::byte> buffer_holding(uint64_t address, const std::vector<std::span<std::byte>>& buffers) {
  std::span<std::byte> found;
  uint64_t most_left = 0;
  for (const std::span<std::byte> buffer : buffers) {
    const uint64_t offset = address - reinterpret_cast<uintptr_t>(buffer.data());
    if (offset >= buffer.size() || buffer.size() - offset <= most_left) continue;
    most_left = buffer.size() - offset;
    found = buffer;
  }
  return found;
}

Robustness robustness_of(FeatureSet enabled) {
  if (enabled.has(Feature::robust_buffer_access2)) return Robustness::buffer_access2;
  return enabled.has(Feature::robust_buffer_access) ? Robustness::buffer_access : Robustness::none;
}

void run_dispatch(const ComputeState& state, Groups base, Groups counts) {
  require(state.shader != nullptr, "VUID-vkCmdDispatch-None-08606", "no pipeline or shader is bound");
  require(std::ranges::max(counts) <= max_group_count, "VUID-vkCmdDispatch-groupCountX-00386",
          "a dispatch exceeds maxComputeWorkGroupCount");
  if (!state.shader->program) return;
  Bindings bindings{.push_constants = state.push_constants,
                    .robustness = state.shader->stage.robustness.value_or(robustness_of(state.device->enabled)),
                    .base_group = base,
                    .nanoseconds = &state.device->nanoseconds};
  for (const auto& [number, set] : state.sets) bindings.buffers.insert(bindings.buffers.end(), set.begin(), set.end());
  const auto addressable = addressable_buffers(state.device, bindings.buffers);
  bindings.buffer_at = [&](uint64_t address) { return buffer_holding(address, addressable); };
  bindings.goes_wrong = [&](size_t site) {
    if (bindings.buffers.empty() || site >= bindings.buffers.back().range.size()) return false;
    std::byte& marks = bindings.buffers.back().range[site] |= std::byte{site_was_reached};
    return (marks & std::byte{site_goes_wrong}) != std::byte{};
  };
  if (const std::optional<Diagnosis> cause = execute(*state.shader->program, bindings, counts)) {
    report(state.device->instance,
           {std::string(abandoned_rule), std::string("the dispatch was abandoned at ") + cause->what()},
           VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT);
  }
}

void dispatch_base(VkCommandBuffer commands, uint32_t base_x, uint32_t base_y, uint32_t base_z, uint32_t x, uint32_t y,
                   uint32_t z) {
  commands->actions.emplace_back(
      [=](ComputeState& state) { run_dispatch(state, {base_x, base_y, base_z}, {x, y, z}); });
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  dispatch_base(commands, 0, 0, 0, static_cast<uint32_t>(as_planted(x)), y, z);
}

void dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
  buffer->require_usage(VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, "VUID-vkCmdDispatchIndirect-buffer-02709");
  const std::span<std::byte> source = buffer->range(offset, sizeof(Groups), "VUID-vkCmdDispatchIndirect-offset-00407");
  commands->actions.emplace_back([source, memory = buffer->start](ComputeState& state) {
    Groups counts{};
    std::memcpy(counts.data(), source.data(), source.size());
    run_dispatch(state, {}, counts);
  });
}

}  // namespace

Commands compute_commands() {
  return {COOPCHECK_COMMAND(vkCmdBindPipeline, bind_pipeline),
          COOPCHECK_COMMAND(vkCmdBindShadersEXT, bind_shaders),
          COOPCHECK_COMMAND(vkCmdBindDescriptorSets, bind_sets),
          COOPCHECK_COMMAND(vkCmdPushConstants, push_constants),
          COOPCHECK_COMMAND(vkCmdDispatch, dispatch),
          COOPCHECK_COMMAND(vkCmdDispatchBase, dispatch_base),
          COOPCHECK_COMMAND(vkCmdDispatchIndirect, dispatch_indirect)};
}

}  // namespace coopcheck::driver
