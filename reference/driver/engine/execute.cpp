// Starts the workgroups of a dispatch, one after another, and schedules their subgroups.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/driver/engine/bounds/tracker.hpp"
#include "reference/driver/engine/machine.hpp"

namespace coopcheck::driver {
namespace {

using Triple = std::array<uint32_t, 3>;
using spv::BuiltIn;

Triple unflatten(uint64_t index, const Triple& size) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

Mask packed(const Triple& values) { return values[0] | Mask{values[1]} << 32U | Mask{values[2]} << 64U; }

// The components of a built-in, 32 bits each.
Mask built_in_value(BuiltIn name, const Subgroup& subgroup, uint32_t lane, const Triple& group_counts) {
  const Machine& machine = *subgroup.machine;
  const Geometry& geometry = machine.program.geometry;
  const uint32_t position = subgroup.index * subgroup.size + lane;
  const uint32_t local = machine.program.style.reversed_invocations ? geometry.invocations() - 1 - position : position;
  switch (name) {
    case BuiltIn::NumWorkgroups: return packed(group_counts);
    case BuiltIn::WorkgroupSize: return packed(geometry.size);
    case BuiltIn::WorkgroupId: return packed(machine.workgroup);
    case BuiltIn::LocalInvocationIndex: return local;
    case BuiltIn::LocalInvocationId: return packed(unflatten(local, geometry.size));
    case BuiltIn::GlobalInvocationId: {
      Triple id = unflatten(local, geometry.size);
      for (size_t axis = 0; axis < id.size(); ++axis) id[axis] += machine.workgroup[axis] * geometry.size[axis];
      return packed(id);
    }
    case BuiltIn::SubgroupSize: return subgroup.size;
    case BuiltIn::NumSubgroups: return geometry.subgroups();
    case BuiltIn::SubgroupId: return subgroup.index;
    case BuiltIn::SubgroupLocalInvocationId: return lane;
    case BuiltIn::SubgroupEqMask: return lane_bit(lane);
    case BuiltIn::SubgroupLtMask: return first_lanes(lane);
    case BuiltIn::SubgroupLeMask: return first_lanes(lane + 1);
    case BuiltIn::SubgroupGeMask: return first_lanes(subgroup.size) & ~first_lanes(lane);
    case BuiltIn::SubgroupGtMask: return first_lanes(subgroup.size) & ~first_lanes(lane + 1);
    case BuiltIn::DeviceIndex: return 0;
    default: throw Diagnosis(std::string(rule::not_implemented), fmt::format("built-in {}", fmt::underlying(name)));
  }
}

void start(Subgroup& subgroup, const Triple& group_counts, bool is_first_workgroup) {
  subgroup.activate(subgroup.present);
  subgroup.next = 1;
  subgroup.running = true;
  subgroup.forked = 0;
  subgroup.meeting = nullptr;
  subgroup.waiting.clear();
  subgroup.frames.clear();
  subgroup.floor = 0;
  for (const BuiltInVariable& variable : subgroup.machine->program.built_ins) {
    const bool changes = variable.name == BuiltIn::WorkgroupId || variable.name == BuiltIn::GlobalInvocationId;
    if (!changes && !is_first_workgroup) continue;
    subgroup.each_slowly([&](uint32_t lane) {
      const Mask value = built_in_value(variable.name, subgroup, lane, group_counts);
      for (uint32_t k = 0; k < variable.count; ++k) {
        subgroup.at(variable.slot + k)[lane] = static_cast<uint32_t>(value >> (32 * k));
      }
    });
  }
}

void start_shared_memory(Machine& machine) {
  machine.watch.order.start_workgroup();
  for (const Region& region : machine.regions) {
    if (!region.declaration->zeroed) continue;
    std::ranges::fill(region.range, std::byte{0});
    machine.watch.write(Memory::shared, region.declaration->offset, region.declaration->bytes, {}, true);
  }
  machine.watch.order.end_zeroing();
  if (machine.tracker != nullptr) machine.tracker->start_workgroup();
}

void run_until_all_wait(Team team, const Style& style) {
  while (std::ranges::any_of(team, &Subgroup::running)) {
    for (size_t k = 0; k < team.size(); ++k)
      team[style.last_group_first ? team.size() - 1 - k : k].run(style.time_slice);
  }
}

void hold_meeting(Team team, const Subgroup& first) {
  const Instruction& instruction = *first.meeting;
  first.machine->running = &first;
  try {
    for (const Subgroup& subgroup : team) {
      if (subgroup.meeting != &instruction || subgroup.frames != first.frames) {
        violate(rule::divergent, "subgroup {} reaches it, but subgroup {} does not", first.index, subgroup.index);
      }
    }
    if (instruction.together != nullptr) instruction.together(team, instruction);
  } catch (const Violation& violation) {
    throw Diagnosis(violation.rule,
                    describe(instruction.op, instruction.id, instruction.word) + ": " + violation.message,
                    instruction.word);
  }
  for (Subgroup& subgroup : team) {
    subgroup.meeting = nullptr;
    subgroup.running = true;
  }
}

void run_workgroup(Team team, const Style& style) {
  while (true) {
    run_until_all_wait(team, style);
    const auto waits = std::ranges::find_if(team, [](const Subgroup& subgroup) { return subgroup.meeting != nullptr; });
    if (waits == team.end()) return;
    hold_meeting(team, *waits);
  }
}

void run_or_abandon_workgroup(Team team, Machine& machine) {
  const Behaviour& behaviour = machine.program.behaviour;
  try {
    run_workgroup(team, machine.program.style);
  } catch (const LostTrack& lost) {
    machine.tracker->abandon_workgroup(lost.why);
  } catch (const Diagnosis& diagnosis) {
    // A way that rounding may take is no fault of the shader's until a run really takes it.
    const auto forked = std::ranges::find_if(team, [](const Subgroup& each) { return each.forked != 0; });
    if (forked != team.end()) return machine.tracker->abandon_workgroup(cause_of_fork(*forked));
    if (!behaviour.keep_going || behaviour.allowed) throw;
    behaviour.keep_going(diagnosis.rule, diagnosis.message);
  }
}

void run_dispatch(const Program& program, const Bindings& bindings, const Triple& group_counts) {
  const Geometry& geometry = program.geometry;
  const size_t slots = program.slots;
  // A slot is written before it is read, so the cells need no clearing, and a thread can keep them.
  thread_local std::vector<Cell> cells;
  cells.resize(std::max(cells.size(), slots * geometry.subgroup_size * geometry.subgroups()));
  std::vector<Mask> undefined(slots * geometry.subgroups());

  Machine machine(program, bindings);
  std::vector<Subgroup> team(geometry.subgroups());
  for (uint32_t index = 0; index < team.size(); ++index) {
    Subgroup& subgroup = team[index];
    subgroup = {&machine, index, geometry.subgroup_size, cells.data() + index * slots * geometry.subgroup_size,
                undefined.data() + index * slots};
    subgroup.present = first_lanes(std::min(subgroup.size, geometry.invocations() - index * subgroup.size));
    for (Slot slot = 0; slot < program.constants.size(); ++slot) {
      std::fill_n(subgroup.at(slot), subgroup.size, program.constants[slot]);
      subgroup.undefined[slot] = program.undefined_constants[slot] != 0 ? all_lanes : 0;
    }
  }

  std::optional<Tracker> tracker;
  if (program.behaviour.tracking != Tracking::none) machine.tracker = &tracker.emplace(machine, team);
  const Leniency leniency(program.behaviour, [&] {
    const Instruction& at = program.code[machine.running->next - 1];
    return describe(at.op, at.id, at.word) + ": ";
  });
  const std::span chosen = bindings.only_workgroups;
  const uint64_t groups =
      chosen.empty() ? uint64_t{group_counts[0]} * group_counts[1] * group_counts[2] : chosen.size();
  for (uint64_t k = 0; k < groups; ++k) {
    const uint64_t turn = program.style.last_group_first ? groups - 1 - k : k;
    machine.workgroup = chosen.empty() ? unflatten(turn, group_counts) : chosen[turn];
    for (size_t axis = 0; axis < group_counts.size(); ++axis) machine.workgroup[axis] += bindings.base_group[axis];
    start_shared_memory(machine);
    for (Subgroup& subgroup : team) start(subgroup, group_counts, k == 0);
    run_or_abandon_workgroup(team, machine);
    ++machine.observed.workgroups;
    machine.report_progress();
  }
  machine.observed.has_harmful_race = machine.watch.has_harmful_race;
  if (tracker) tracker->finish();
  if (bindings.observations != nullptr) *bindings.observations = std::move(machine.observed);
  if (bindings.nanoseconds != nullptr) *bindings.nanoseconds += machine.nanoseconds;
}

}  // namespace

std::vector<std::string> listing_of(const Program& program) {
  std::vector<std::string> lines;
  lines.reserve(program.code.size());
  for (const Instruction& step : program.code) lines.push_back(describe(step.op, step.id, step.word));
  return lines;
}

bool has_buffer_atomics(const Program& program) { return program.has_buffer_atomics; }

std::vector<std::string_view> surveyed_faults(const Program& program) {
  return program.surveyed.value_or(std::vector<std::string_view>{});
}

std::optional<Diagnosis> execute(const Program& program, const Bindings& bindings,
                                 std::array<uint32_t, 3> group_counts) {
  if (program.surveyed) throw Diagnosis(std::string(survey_rule), fmt::to_string(fmt::join(*program.surveyed, ",")));
  try {
    run_dispatch(program, bindings, group_counts);
  } catch (const Diagnosis& diagnosis) {
    if (!program.faulty) throw;
    return diagnosis;
  }
  return std::nullopt;
}

}  // namespace coopcheck::driver
