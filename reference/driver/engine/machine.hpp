#pragma once

#include <cstring>
#include <deque>
#include <vector>

#include "reference/driver/engine/program.hpp"
#include "reference/driver/engine/races.hpp"
#include "reference/driver/engine/violation.hpp"

// The state of a running dispatch.
namespace coopcheck::driver {

inline constexpr uint32_t most_lanes = 128;
inline constexpr Mask all_lanes = ~Mask{0};
inline Mask lane_bit(uint32_t lane) { return Mask{1} << lane; }
inline Mask first_lanes(uint32_t count) { return count >= most_lanes ? all_lanes : lane_bit(count) - 1; }
inline bool has_lane(Mask mask, uint32_t lane) { return (mask >> lane & 1U) != 0; }

struct Region {
  Storage storage{};
  std::span<std::byte> range;
  std::span<std::byte> buffer;
  const RegionDeclaration* declaration = nullptr;  // None for a buffer that is reached by its address.
  bool bound = true;
  bool addressable = false;
  bool is_read_only = false;  // No pointer of the shader can change these bytes.
};

struct Tracker;

// Ends a workgroup in which bounds can no longer follow what a driver may do.
struct LostTrack {
  Open why;
};

struct Place {
  const Region* region;
  uint64_t offset;
};

struct Machine {
  Machine(const Program& code, const Bindings& resources);

  // Diagnoses a pointer that leads nowhere.
  Place place_of(Storage storage, Cell pointer) {
    if ((pointer & wild_bit) != 0) {
      complain(rule::out_of_bounds, "an index of its pointer is out of bounds");
      return {regions.data(), 0};
    }
    if (storage == Storage::PhysicalStorageBuffer) return place_of_address(pointer);
    return {&regions.at(pointer >> region_shift), pointer & low_bits(region_shift)};
  }
  // Where an access goes: nowhere, if robustness drops it.
  [[nodiscard]] std::byte* reach(const Region& region, uint64_t offset, uint32_t bytes, bool robust) const {
    if (offset + bytes <= region.range.size()) return region.range.data() + offset;
    return stray(region, offset, bytes, robust);
  }
  [[nodiscard]] std::byte* stray(const Region& region, uint64_t offset, uint32_t bytes, bool robust) const;

  // Returns whether the bytes are defined.
  bool note_read(const Region& region, const std::byte* at, uint32_t bytes, Agent agent) {
    if (region.storage == Storage::Workgroup) return watch.read(Memory::shared, at - shared.data(), bytes, agent);
    return !watches(region) || watch.read(Memory::buffer, std::bit_cast<Cell>(at), bytes, agent);
  }
  // Before the bytes change.
  void note_write(const Region& region, const std::byte* at, uint32_t bytes, Agent agent, Cell value, bool defined) {
    const bool is_shared = region.storage == Storage::Workgroup;
    if (!is_shared && !watches(region)) return;
    watch.write(is_shared ? Memory::shared : Memory::buffer, is_shared ? at - shared.data() : std::bit_cast<Cell>(at),
                bytes, agent, defined, std::memcmp(at, &value, bytes) != 0);
  }
  // Throws Stopped if the caller wants that.
  void report_progress();

  const Program& program;
  const Bindings& bindings;
  std::vector<Region> regions;
  std::vector<std::byte> shared;
  RaceWatch watch;
  Tracker* tracker = nullptr;  // Only if the program tracks bounds.
  Observations observed;
  std::array<uint32_t, 3> workgroup{};
  const Subgroup* running = nullptr;
  uint64_t nanoseconds = 0;  // Simulated: a microsecond for an instruction, and for a product in a multiply.
  uint32_t steps = 0;
  uint32_t fault_counter = 0;  // For a planted fault that strikes late in a dispatch.

 private:
  Place place_of_address(Cell address);
  [[nodiscard]] bool watches(const Region& region) const {
    return program.behaviour.watches_buffers && !region.is_read_only;
  }
  std::deque<Region> addressed_;
  const Region* last_addressed_ = nullptr;
};

// A subgroup runs each instruction for all its active lanes. Lanes that a branch parts wait at their targets, and the
// earliest target runs first. Blocks are laid out in structured order, so the lanes meet again at the merge block.
struct Subgroup {
  struct Waiting {
    uint32_t target;
    Mask lanes;
  };
  struct Frame {
    uint32_t return_to;
    size_t floor;
    bool operator==(const Frame&) const = default;
  };

  Machine* machine = nullptr;
  uint32_t index = 0;
  uint32_t size = 0;
  Cell* cells = nullptr;
  Mask* undefined = nullptr;  // For each slot.

  // Only while bounds are tracked. `doubts` is laid out like `cells`, and counts where the slot's mask says so.
  Doubt* doubts = nullptr;
  Mask* doubtful = nullptr;
  Mask forked = 0;  // The lanes that take both ways of a branch. See bounds/forks.cpp.
  Mask present = 0;
  Mask active = 0;
  uint32_t active_count = 0;
  std::array<uint8_t, most_lanes> active_lanes{};  // Kept only while some lanes are inactive.

  uint32_t next = 0;
  bool running = false;
  const Instruction* meeting = nullptr;  // Where it waits for the rest of the workgroup.
  bool yields = false;                   // It may be waiting for another subgroup's atomic.
  std::vector<Waiting> waiting;          // The earliest target is last.
  size_t floor = 0;                      // The entries of `waiting` below this belong to callers.
  std::vector<Frame> frames;

  [[nodiscard]] Cell* at(Slot slot) const { return cells + size_t{slot} * size; }
  [[nodiscard]] bool whole() const { return active_count == size; }
  [[nodiscard]] uint32_t first_lane() const { return whole() ? 0 : active_lanes[0]; }
  [[nodiscard]] Agent agent(uint32_t lane, Reach reach, bool is_atomic = false) const {
    return {static_cast<uint16_t>(index), static_cast<uint8_t>(lane), reach, is_atomic};
  }

  template <class Visit>
  [[gnu::always_inline]] void each(Visit visit) const {
    const size_t count = active_count;
    if (whole()) {
      for (size_t lane = 0; lane < count; ++lane) visit(static_cast<uint32_t>(lane));
    } else {
      for (size_t k = 0; k < count; ++k) visit(uint32_t{active_lanes[k]});
    }
  }
  // Like each(), for work that is too rare to be compiled twice.
  template <class Visit>
  void each_slowly(Visit visit) const {
    for (uint32_t k = 0; k < active_count; ++k) visit(whole() ? k : uint32_t{active_lanes[k]});
  }

  // Says which of the active lanes of a slot are undefined.
  void mark(Slot slot, Mask lanes) const { undefined[slot] = (undefined[slot] & ~active) | (lanes & active); }
  [[nodiscard]] bool is_undefined(Slot slot, uint32_t lane) const { return has_lane(undefined[slot], lane); }
  void set(Slot slot, uint32_t lane, Cell value, bool is_undefined = false, const Doubt& doubt = no_doubt) const {
    at(slot)[lane] = value;
    undefined[slot] = is_undefined ? undefined[slot] | lane_bit(lane) : undefined[slot] & ~lane_bit(lane);
    if (doubts != nullptr) set_doubt(slot, lane, doubt);
  }
  void move(Slot to, uint32_t lane, Slot from, uint32_t from_lane) const {
    set(to, lane, at(from)[from_lane], is_undefined(from, from_lane), doubt(from, from_lane));
  }
  [[nodiscard]] Mask doubtful_in(Slot slot) const { return doubts != nullptr ? doubtful[slot] & active : 0; }
  [[nodiscard]] const Doubt& doubt(Slot slot, uint32_t lane) const {
    return doubts != nullptr && has_lane(doubtful[slot], lane) ? doubts[size_t{slot} * size + lane] : no_doubt;
  }
  void set_doubt(Slot slot, uint32_t lane, const Doubt& doubt) const {
    doubtful[slot] = doubt.inexact ? doubtful[slot] | lane_bit(lane) : doubtful[slot] & ~lane_bit(lane);
    if (doubt.inexact) doubts[size_t{slot} * size + lane] = doubt;
  }
  // For an operand whose doubt no bound can follow. Throws LostTrack.
  void require_exact(Slot slot) const;
  [[nodiscard]] Mask undefined_in(Slot first, uint32_t count) const;
  void require_defined(Slot slot, const char* role) const {
    if ((undefined[slot] & active) != 0) violate(rule::undefined_value, "{} is undefined", role);
  }
  // For a value that can do the driver no harm, whatever it is.
  void expect_defined(Slot slot, const char* role) const {
    if ((undefined[slot] & active) != 0) complain(rule::undefined_value, "{} is undefined", role);
  }
  // Only the reference driver can do no harm with an undefined address.
  void expect_address(Slot slot) const {
    machine->program.behaviour.allowed ? require_defined(slot, "the address") : expect_defined(slot, "the address");
  }
  [[nodiscard]] bool is_uniform(Slot slot) const;
  void copy(Slot to, Slot from, uint32_t count) const;
  void fill(Slot slot, Cell value) const;

  void activate(Mask lanes);
  void park(uint32_t target, Mask lanes);
  void resume_earliest();
  void enter(const Function& function);
  // Runs until it halts or must wait, but no more than `limit` instructions unless that is 0.
  void run(uint32_t limit = 0);
  // Runs a callback in the first `lanes` lanes, whose parameters have been set.
  void call_back(const Function& function, uint32_t lanes);
};

// The value of an operand that must be defined, and the same in the whole team.
Cell uniform(Team team, Slot slot, const char* role, bool may_be_inexact = false);

// Handlers for an instruction that the whole subgroup, or the whole workgroup, runs together.
void meet_in_subgroup(Subgroup& subgroup, const Instruction& instruction);
void meet_in_workgroup(Subgroup& subgroup, const Instruction& instruction);

template <class Word>
Cell load_word(const std::byte* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

inline Cell load_cell(const std::byte* from, uint32_t bytes) {
  switch (bytes) {
    case 1: return load_word<uint8_t>(from);
    case 2: return load_word<uint16_t>(from);
    case 4: return load_word<uint32_t>(from);
    default: return load_word<uint64_t>(from);
  }
}

inline void store_cell(std::byte* to, uint32_t bytes, Cell cell) {
  static_assert(std::endian::native == std::endian::little);
  switch (bytes) {
    case 1: std::memcpy(to, &cell, 1); break;
    case 2: std::memcpy(to, &cell, 2); break;
    case 4: std::memcpy(to, &cell, 4); break;
    default: std::memcpy(to, &cell, 8);
  }
}

}  // namespace coopcheck::driver
