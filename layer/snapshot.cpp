#include "layer/snapshot.hpp"

#include <fmt/ranges.h>

#include <atomic>
#include <cstring>

#include "framework/files/recording_files.hpp"

namespace coopcheck::layer {
namespace {

// Our buffer has a word that the device sets last, then the workgroups, then each range before, and each after.
constexpr VkDeviceSize groups_at = 4;
constexpr VkDeviceSize ranges_at = 16;
// An address may come from any memory, so all buffers that have one are taken while they are this small together.
constexpr VkDeviceSize most_addressed_bytes = VkDeviceSize{64} << 20U;

struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Range range_of(const std::shared_ptr<Buffer>& buffer, VkDeviceSize offset, VkDeviceSize size) {
  if (!buffer || !buffer->can_be_copied || buffer->memory.expired())
    throw Obstacle("a buffer is sparse, protected or cannot be copied");
  offset = std::min(offset, buffer->size);
  return {buffer->memory.lock(), buffer, offset, std::min(size, buffer->size - offset)};
}

VkDeviceSize bytes_in(const std::vector<Range>& ranges) {
  VkDeviceSize sum = 0;
  for (const Range& range : ranges) sum += range.size;
  return sum;
}

// A binding that the shader does not use need not be bound.
void add_bound_ranges(Snapshot& snapshot, const Commands& commands) {
  for (const Slot& slot : snapshot.pipeline->slots) {
    if (!commands.sets.contains(slot.set)) continue;
    const BoundSet& bound = commands.sets.at(slot.set);
    const auto descriptor = bound.set->descriptors.find({slot.binding, 0});
    if (!bound.is_pushed) snapshot.sets.emplace_back(bound.set, bound.set->updates);
    if (descriptor == bound.set->descriptors.end()) continue;
    const auto& [named, offset, size] = descriptor->second;
    const std::shared_ptr<Buffer> buffer = named.lock();
    if (!buffer || (buffer->can_be_copied && buffer->memory.expired())) continue;
    const uint32_t more = bound.dynamic_offsets.contains(slot.binding) ? bound.dynamic_offsets.at(slot.binding) : 0;
    snapshot.ranges.push_back(range_of(buffer, offset + more, size));
    snapshot.ranges.back().slot = slot;
  }
}

void add_addressed_ranges(Snapshot& snapshot, const Device& device) {
  std::vector<Range> all;
  for (const auto& [handle, buffer] : device.buffers) {
    if (buffer->address != 0 && buffer->can_be_copied && !buffer->memory.expired())
      all.push_back(range_of(buffer, 0, buffer->size));
  }
  const bool takes_all = bytes_in(all) <= most_addressed_bytes;
  const auto pushed = std::bit_cast<std::array<uint64_t, most_push_constant_bytes / 8>>(snapshot.pushed);
  for (const Range& range : all) {
    if (takes_all || std::ranges::any_of(pushed, [&](uint64_t x) { return x - range.buffer->address < range.size; }))
      snapshot.ranges.push_back(range);
  }
}

// The host reads it, so memory that it caches is far faster.
uint32_t memory_type_for(const Device& device, uint32_t allowed) {
  constexpr VkFlags readable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  for (const VkFlags wanted : {readable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, readable}) {
    for (uint32_t i = 0; i < device.memory_properties.memoryTypeCount; ++i) {
      if ((allowed >> i & 1U) != 0 && (device.memory_properties.memoryTypes[i].propertyFlags & wanted) == wanted)
        return i;
    }
  }
  throw Obstacle("the device has no memory that the host can read");
}

void allocate_copies(Snapshot& snapshot, Device& device) {
  const VkDeviceSize bytes = bytes_in(snapshot.ranges);
  if (bytes > recording::most_bytes_a_dispatch) throw Obstacle("its buffers have over 1 GiB");
  const auto require = [](VkResult result) {
    if (result != VK_SUCCESS) throw Obstacle("there is no memory for copies of its buffers");
  };
  const Next& next = device.next;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = ranges_at + 2 * bytes,
                                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  require(next.CreateBuffer(device.handle, &info, nullptr, &snapshot.copies));
  const auto memory = std::make_shared<VkDeviceMemory>();
  snapshot.destroy = [&device, memory, buffer = snapshot.copies] {
    device.next.DestroyBuffer(device.handle, buffer, nullptr);
    device.next.FreeMemory(device.handle, *memory, nullptr);
  };
  VkMemoryRequirements needs{};
  next.GetBufferMemoryRequirements(device.handle, snapshot.copies, &needs);
  const VkMemoryAllocateInfo wish{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                  memory_type_for(device, needs.memoryTypeBits)};
  VkDeviceMemory made = VK_NULL_HANDLE;
  require(next.AllocateMemory(device.handle, &wish, nullptr, &made));
  *memory = made;
  require(next.BindBufferMemory(device.handle, snapshot.copies, made, 0));
  require(next.MapMemory(device.handle, made, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&snapshot.mapped)));
  std::memset(snapshot.mapped, 0, ranges_at);
}

void add_barrier(const Device& device, VkCommandBuffer commands) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  device.next.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                                 nullptr, 0, nullptr);
}

void add_copies(const Device& device, VkCommandBuffer commands, const Snapshot& snapshot, std::span<const Range> ranges,
                VkDeviceSize to) {
  add_barrier(device, commands);
  for (const Range& range : ranges) {
    const VkBufferCopy copy{range.offset, std::exchange(to, to + range.size), range.size};
    if (range.size > 0) device.next.CmdCopyBuffer(commands, range.buffer->handle, snapshot.copies, 1, &copy);
  }
  add_barrier(device, commands);
}

bool is_filled(const Snapshot& snapshot) {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(snapshot.mapped)).load() != 0;
}

Json event_about(const char* event, const Pipeline& pipeline) {
  return {{"event", event}, {"pipeline", pipeline.id}, {"name", pipeline.name}, {"matrices", pipeline.has_matrices}};
}

void save(Device& device, Snapshot& snapshot) {
  Journal& journal = *device.journal;
  if (snapshot.indirect_groups)
    std::memcpy(snapshot.groups.data(), snapshot.mapped + groups_at, sizeof snapshot.groups);
  Json event = event_about("dispatch", *snapshot.pipeline);
  event.update(snapshot.pipeline->state);
  event["number"] = ++device.dispatches_recorded;
  event["module"] = journal.store(std::as_bytes(std::span(snapshot.pipeline->code)));
  event["groups"] = snapshot.groups;
  event["pushed"] = std::bit_cast<std::array<uint32_t, most_push_constant_bytes / 4>>(snapshot.pushed);
  const std::byte* before = snapshot.mapped + ranges_at;
  const VkDeviceSize to_after = bytes_in(snapshot.ranges);
  for (const Range& range : snapshot.ranges) {
    Json& buffer = event["buffers"].emplace_back();
    buffer = {{"memory", range.memory->number},
              {"at", range.buffer->memory_offset + range.offset},
              {"bytes", range.size},
              {"before", journal.store({before, range.size})},
              {"after", journal.store({before + to_after, range.size})}};
    buffer.update(range.slot ? Json{{"set", range.slot->set}, {"binding", range.slot->binding}}
                             : Json{{"address", range.buffer->address}});
    before += range.size;
  }
  journal.add(event);
}

// No run of it is left in flight.
void settle(Device& device, Snapshot& snapshot) {
  if (snapshot.is_wanted && is_filled(snapshot)) save(device, snapshot);
  if (snapshot.is_wanted && !is_filled(snapshot)) leave_out(device, *snapshot.pipeline, "it was not seen to finish");
  std::memset(snapshot.mapped, 0, groups_at);
  snapshot.is_wanted = false;
  snapshot.runs_in_flight = 0;
}

}  // namespace

std::shared_ptr<Snapshot> begin_snapshot(Device& device, VkCommandBuffer handle, std::array<uint32_t, 3> groups,
                                         VkBuffer indirect, VkDeviceSize indirect_offset) {
  Commands& commands = device.commands[handle];
  const std::shared_ptr<Pipeline>& pipeline = commands.pipeline;
  if (!pipeline || (indirect == VK_NULL_HANDLE && std::ranges::min(groups) == 0)) return nullptr;
  const std::string& only = device.settings.only;
  if (!pipeline->id.starts_with(only) && pipeline->name.find(only) == std::string::npos) return nullptr;
  ++commands.dispatches[pipeline];
  auto snapshot = std::make_shared<Snapshot>();
  try {
    if (!pipeline->obstacle.empty()) throw Obstacle(pipeline->obstacle);
    if (commands.is_conditional) throw Obstacle("it may run under a condition");
    snapshot->pipeline = pipeline;
    snapshot->groups = groups;
    snapshot->pushed = commands.pushed;
    add_bound_ranges(*snapshot, commands);
    snapshot->kind = fmt::format("{} {}", pipeline->id, groups);
    for (const Range& range : snapshot->ranges) snapshot->kind += fmt::format(" {}", range.size);
    if (device.taken[snapshot->kind] >= device.settings.each) return nullptr;
    if (pipeline->has_addresses) add_addressed_ranges(*snapshot, device);
    if (indirect != VK_NULL_HANDLE)
      snapshot->indirect_groups = range_of(device.buffers[indirect], indirect_offset, sizeof groups);
    allocate_copies(*snapshot, device);
  } catch (const Obstacle& obstacle) {
    commands.left_out.emplace(pipeline, obstacle.what());
    return nullptr;
  }
  ++device.taken[snapshot->kind];
  if (snapshot->indirect_groups) add_copies(device, handle, *snapshot, {&*snapshot->indirect_groups, 1}, groups_at);
  add_copies(device, handle, *snapshot, snapshot->ranges, ranges_at);
  return commands.snapshots.emplace_back(snapshot);
}

void end_snapshot(const Device& device, VkCommandBuffer commands, const Snapshot& snapshot) {
  add_copies(device, commands, snapshot, snapshot.ranges, ranges_at + bytes_in(snapshot.ranges));
  device.next.CmdFillBuffer(commands, snapshot.copies, 0, groups_at, 1);
  add_barrier(device, commands);
}

void note_submission(Device& device, const std::shared_ptr<Snapshot>& snapshot) {
  if (snapshot->runs_in_flight++ == 0) device.pending.push_back(snapshot);
  // Its first run was counted when it was made.
  if (!std::exchange(snapshot->was_submitted, true)) {
    snapshot->is_wanted = true;
  } else if (!snapshot->is_wanted && device.taken[snapshot->kind] < device.settings.each) {
    snapshot->is_wanted = true;
    ++device.taken[snapshot->kind];
  }
  const auto was_updated = [](const auto& each) { return each.first->updates != each.second; };
  if (snapshot->is_wanted && std::ranges::any_of(snapshot->sets, was_updated)) {
    snapshot->is_wanted = false;
    leave_out(device, *snapshot->pipeline, "its descriptors were updated after they were bound");
  }
}

void save_finished(Device& device, bool is_idle) {
  std::erase_if(device.pending, [&](const std::shared_ptr<Snapshot>& snapshot) {
    if (is_idle || (snapshot->runs_in_flight == 1 && is_filled(*snapshot))) settle(device, *snapshot);
    return snapshot->runs_in_flight == 0;
  });
}

void forget_commands(Device& device, Commands& commands) {
  for (const std::shared_ptr<Snapshot>& snapshot : commands.snapshots) {
    if (snapshot->runs_in_flight > 0) settle(device, *snapshot);
    std::erase(device.pending, snapshot);
    // A secondary command buffer shares it with those that execute it.
    if (!snapshot->was_submitted && snapshot.use_count() == 1) --device.taken[snapshot->kind];
  }
  commands = {commands.pool};
}

void leave_out(Device& device, const Pipeline& pipeline, const std::string& reason) {
  if (!device.left_out.emplace(pipeline.id, reason).second) return;
  Json event = event_about("left_out", pipeline);
  event["reason"] = reason;
  device.journal->add(event);
}

void end_journal(Device& device) {
  for (const auto& snapshot : device.pending) {
    if (snapshot->is_wanted) leave_out(device, *snapshot->pipeline, "it was not seen to finish");
  }
  device.journal->add({{"event", "end"}, {"dispatches", device.submitted}});
}

}  // namespace coopcheck::layer
