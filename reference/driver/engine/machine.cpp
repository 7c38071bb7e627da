#include "reference/driver/engine/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "reference/driver/engine/bounds/bounds.hpp"

namespace coopcheck::driver {
namespace {

Region described_region(const RegionDeclaration& declared, const Bindings& bindings) {
  for (const BufferBinding& bound : bindings.buffers) {
    if (bound.set == declared.set && bound.binding == declared.binding &&
        bound.array_element == declared.array_element) {
      return {declared.storage, bound.range, bound.buffer, &declared, true, bound.addressable};
    }
  }
  return {.storage = declared.storage, .declaration = &declared, .bound = false};
}

bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  return std::less{}(a.data(), b.data() + b.size()) && std::less{}(b.data(), a.data() + a.size());
}

bool is_described(Storage storage) { return storage == Storage::StorageBuffer || storage == Storage::Uniform; }

std::string describe(const Region& region) {
  switch (region.storage) {
    case Storage::Workgroup: return "a shared variable";
    case Storage::PushConstant: return "the push constants";
    case Storage::PhysicalStorageBuffer: return "the buffer at that address";
    case Storage::StorageBuffer:
    case Storage::Uniform:
      return fmt::format("set {}, binding {}", region.declaration->set, region.declaration->binding);
    default: return "a null pointer";
  }
}

}  // namespace

Machine::Machine(const Program& code, const Bindings& resources)
    : program(code), bindings(resources), shared(code.shared_bytes), watch(code) {
  for (const RegionDeclaration& declared : program.regions) {
    Region region{.storage = declared.storage, .declaration = &declared};
    if (declared.storage == Storage::Workgroup) {
      region.range = std::span(shared).subspan(declared.offset, declared.bytes);
    } else if (declared.storage == Storage::PushConstant) {
      // The decoder refuses stores to them.
      region.range = {const_cast<std::byte*>(bindings.push_constants.data()), bindings.push_constants.size()};
    } else if (is_described(declared.storage)) {
      region = described_region(declared, bindings);
    }
    regions.push_back(region);
  }
  for (Region& region : regions) {
    region.is_read_only = std::ranges::none_of(regions, [&](const Region& other) {
      return !other.declaration->is_read_only && overlap(region.range, other.range);
    });
  }
}

void Machine::report_progress() {
  constexpr uint64_t work_a_grain = 48;
  observed.work += work_a_grain * std::exchange(watch.grains, 0);
  if (bindings.wants_to_stop && bindings.wants_to_stop(observed)) throw Stopped();
}

Place Machine::place_of_address(Cell address) {
  const auto offset_in = [&](const Region& region) { return address - std::bit_cast<Cell>(region.range.data()); };
  const auto holds = [&](const Region& region) { return offset_in(region) < region.range.size(); };
  if (last_addressed_ == nullptr || !holds(*last_addressed_)) {
    const auto known = std::ranges::find_if(addressed_, holds);
    if (known != addressed_.end()) {
      last_addressed_ = &*known;
    } else {
      const std::span<std::byte> buffer = bindings.buffer_at ? bindings.buffer_at(address) : std::span<std::byte>{};
      if (buffer.empty()) {
        violate("VUID-RuntimeSpirv-PhysicalStorageBuffer64-11819", "no addressable buffer holds {:#x}", address);
      }
      last_addressed_ =
          &addressed_.emplace_back(Region{Storage::PhysicalStorageBuffer, buffer, buffer, {}, true, true});
    }
  }
  return {last_addressed_, offset_in(*last_addressed_)};
}

std::byte* Machine::stray(const Region& region, uint64_t offset, uint32_t bytes, bool robust) const {
  if (!region.bound) violate("VUID-vkCmdDispatch-None-08114", "nothing is bound to {}", describe(region));
  if (is_described(region.storage) && region.range.data() == nullptr) return nullptr;
  if (!robust || !is_described(region.storage) || bindings.robustness == Robustness::none) {
    complain(rule::out_of_bounds, "bytes {} to {} lie outside the {} bytes of {}", offset, offset + bytes - 1,
             region.range.size(), describe(region));
    return nullptr;
  }
  if (bindings.robustness == Robustness::buffer_access2) return nullptr;
  const uint64_t whole_scalars = region.range.size() / bytes * bytes;
  const uint64_t rest_of_buffer = region.buffer.data() + region.buffer.size() - region.range.data();
  if (program.style.stray == Stray::wraps && whole_scalars != 0) {
    return region.range.data() + offset % whole_scalars / bytes * bytes;
  }
  if (program.style.stray == Stray::rest_of_buffer && offset + bytes <= rest_of_buffer) {
    return region.range.data() + offset;
  }
  return nullptr;
}

Mask Subgroup::undefined_in(Slot first, uint32_t count) const {
  Mask lanes = 0;
  for (uint32_t k = 0; k < count; ++k) lanes |= undefined[first + k];
  return lanes & active;
}

bool Subgroup::is_uniform(Slot slot) const {
  const Cell* values = at(slot);
  const Cell first = values[first_lane()];
  Cell difference = 0;
  each([&](uint32_t lane) { difference |= values[lane] ^ first; });
  return difference == 0;
}

void Subgroup::require_exact(Slot slot) const {
  if (doubtful_in(slot) == 0) return;
  each_slowly([&](uint32_t lane) {
    if (doubt(slot, lane).inexact) throw LostTrack{cause_of(doubt(slot, lane))};
  });
}

void Subgroup::copy(Slot to, Slot from, uint32_t count) const {
  for (uint32_t k = 0; doubts != nullptr && k < count; ++k) {
    const Mask lanes = doubtful[from + k] & active;
    doubtful[to + k] = (doubtful[to + k] & ~active) | lanes;
    if (lanes != 0)
      each([&](uint32_t lane) { doubts[size_t{to + k} * size + lane] = doubts[size_t{from + k} * size + lane]; });
  }
  if (whole()) {
    std::memmove(at(to), at(from), sizeof(Cell) * size * count);
    for (uint32_t k = 0; k < count; ++k) undefined[to + k] = undefined[from + k];
    return;
  }
  for (uint32_t k = 0; k < count; ++k) {
    Cell* out = at(to + k);
    const Cell* in = at(from + k);
    each([&](uint32_t lane) { out[lane] = in[lane]; });
    mark(to + k, undefined[from + k]);
  }
}

void Subgroup::fill(Slot slot, Cell value) const {
  Cell* out = at(slot);
  each([&](uint32_t lane) { out[lane] = value; });
  mark(slot, 0);
}

void Subgroup::activate(Mask lanes) {
  active = lanes;
  active_count = size;
  if (lanes == first_lanes(size)) return;
  uint32_t count = 0;
  for (const uint32_t base : {0U, 64U}) {
    for (auto half = static_cast<uint64_t>(lanes >> base); half != 0; half &= half - 1) {
      active_lanes[count++] = static_cast<uint8_t>(base + std::countr_zero(half));
    }
  }
  active_count = count;
}

void Subgroup::park(uint32_t target, Mask lanes) {
  if ((forked & lanes) != 0) save_paths(*this, target, forked & lanes);
  size_t place = waiting.size();
  while (place > floor && waiting[place - 1].target < target) --place;
  if (place > floor && waiting[place - 1].target == target) {
    waiting[place - 1].lanes |= lanes;
  } else {
    waiting.insert(waiting.begin() + static_cast<ptrdiff_t>(place), {target, lanes});
  }
}

void Subgroup::resume_earliest() {
  next = waiting.back().target;
  activate(waiting.back().lanes);
  waiting.pop_back();
  if ((forked & active) != 0) resume_paths(*this);
}

void Subgroup::enter(const Function& function) {
  frames.push_back({next, floor});
  floor = waiting.size();
  next = function.entry;
}

void Subgroup::run(uint32_t limit) {
  const Instruction* code = machine->program.code.data();
  const Instruction* instruction = nullptr;
  machine->running = this;
  try {
    for (uint64_t left = limit == 0 ? UINT64_MAX : limit; running && left != 0; --left) {
      instruction = &code[next++];
      machine->nanoseconds += 1000;
      machine->observed.work += uint64_t{size} * instruction->count;
      instruction->run(*this, *instruction);
      if (instruction->bound != nullptr) instruction->bound(*this, *instruction);
      if (++machine->steps % (1U << 14U) == 0) machine->report_progress();
      if (std::exchange(yields, false)) break;
    }
  } catch (const Violation& violation) {
    const auto& [x, y, z] = machine->workgroup;
    throw Diagnosis(violation.rule,
                    fmt::format("{}: {} (subgroup {} of workgroup {}, {}, {})",
                                driver::describe(instruction->op, instruction->id, instruction->word),
                                violation.message, index, x, y, z),
                    instruction->word);
  }
}

void Subgroup::call_back(const Function& function, uint32_t lanes) {
  const uint32_t resume_at = next;
  const Mask callers = active;
  const bool was_running = running;
  activate(first_lanes(lanes));
  next = 0;
  enter(function);
  running = true;
  while (running) run();
  next = resume_at;
  running = was_running;
  activate(callers);
}

Cell uniform(Team team, Slot slot, const char* role, bool may_be_inexact) {
  const Cell value = team[0].at(slot)[0];
  for (const Subgroup& subgroup : team) {
    subgroup.require_defined(slot, role);
    if (!may_be_inexact) subgroup.require_exact(slot);
    if (!subgroup.is_uniform(slot) || subgroup.at(slot)[0] != value) {
      violate(rule::non_uniform, "{} differs between the invocations of the scope", role);
    }
  }
  return value;
}

void meet_in_subgroup(Subgroup& subgroup, const Instruction& instruction) {
  if (!subgroup.whole()) {
    violate(rule::divergent, "only {} of the subgroup's {} invocations are active", subgroup.active_count,
            subgroup.size);
  }
  if (instruction.together != nullptr) instruction.together({&subgroup, 1}, instruction);
}

void meet_in_workgroup(Subgroup& subgroup, const Instruction& instruction) {
  if (subgroup.active != subgroup.present) violate(rule::divergent, "only a part of the workgroup is active");
  if (subgroup.forked != 0) throw LostTrack{cause_of_fork(subgroup)};
  subgroup.meeting = &instruction;
  subgroup.running = false;
}

}  // namespace coopcheck::driver
