// Where rounding decides a branch, a lane takes both ways, each with its own copy of the lane's registers. Where the
// ways meet, a register has the union of its two values. What either way stores to memory is open.

#include <algorithm>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/scalars.hpp"
#include "reference/driver/engine/bounds/tracker.hpp"

namespace coopcheck::driver {
namespace {

auto path_of(const Subgroup& s, uint32_t lane, uint32_t target) {
  return std::ranges::find_if(s.machine->tracker->paths, [&](const Path& path) {
    return path.subgroup == s.index && path.lane == lane && path.target == target;
  });
}

void join(const Subgroup& s, Path& path) {
  for (Slot slot = 0; slot < path.cells.size(); ++slot) {
    const Doubt& own = s.doubt(slot, path.lane);
    Doubt& kept = path.doubts[slot];
    const Cell cell = s.at(slot)[path.lane];
    const bool is_undefined = s.is_undefined(slot, path.lane);
    if (cell == path.cells[slot] && !own.inexact && is_undefined == path.undefined[slot]) continue;
    // A slot does not know its type, but a float's doubt does.
    const Doubt& typed = own.inexact ? own : kept;
    const bool is_real = typed.inexact && is_float(typed.type) && path.why == Open::branch;
    const bool is_same = cell == path.cells[slot] && own.packing == 0 && kept.packing == 0;
    if (is_undefined != path.undefined[slot] || !(is_real || is_same)) {
      kept = Doubt::opened(path.why);
    } else {
      const Component type = is_float(typed.type) ? typed.type : Component::u64;
      kept = either(s.machine->tracker->packings, {type, path.cells[slot], kept}, {type, cell, own});
    }
    path.undefined[slot] = path.undefined[slot] && is_undefined;
  }
}

}  // namespace

Open cause_of_fork(const Subgroup& s) { return s.machine->tracker->last_fork; }

void fork(Subgroup& s, Slot condition) {
  Tracker& tracker = *s.machine->tracker;
  s.each_slowly([&](uint32_t lane) {
    if (s.doubt(condition, lane).inexact)
      tracker.last_fork = std::max(cause_of(s.doubt(condition, lane)), Open::branch);
  });
  // A loop whose end stays open would never end here.
  constexpr uint32_t most_nested = 256;
  tracker.nested_forks = (s.forked & s.doubtful_in(condition)) != 0 ? tracker.nested_forks + 1 : 0;
  if (tracker.nested_forks > most_nested) throw LostTrack{tracker.last_fork};
  s.forked |= s.doubtful_in(condition);
}

void save_paths(Subgroup& s, uint32_t target, Mask lanes) {
  Tracker& tracker = *s.machine->tracker;
  const uint32_t slots = s.machine->program.slots;
  for (uint32_t lane = 0; lane < s.size; ++lane) {
    if (!has_lane(lanes, lane)) continue;
    if (const auto other = path_of(s, lane, target); other != tracker.paths.end()) {
      join(s, *other);
      continue;
    }
    Path& path = tracker.paths.emplace_back(Path{s.index, lane, target, tracker.last_fork, std::vector<Cell>(slots),
                                                 std::vector<Doubt>(slots), std::vector<bool>(slots)});
    for (Slot slot = 0; slot < slots; ++slot) {
      path.cells[slot] = s.at(slot)[lane];
      path.doubts[slot] = s.doubt(slot, lane);
      path.undefined[slot] = s.is_undefined(slot, lane);
    }
  }
}

void resume_paths(Subgroup& s) {
  std::vector<Path>& paths = s.machine->tracker->paths;
  s.each_slowly([&](uint32_t lane) {
    const auto path = path_of(s, lane, s.next);
    if (path == paths.end()) return;
    for (Slot slot = 0; slot < path->cells.size(); ++slot)
      s.set(slot, lane, path->cells[slot], path->undefined[slot], path->doubts[slot]);
    paths.erase(path);
    const auto waits = [&](const Path& other) { return other.subgroup == s.index && other.lane == lane; };
    if (std::ranges::none_of(paths, waits)) s.forked &= ~lane_bit(lane);
  });
}

}  // namespace coopcheck::driver
