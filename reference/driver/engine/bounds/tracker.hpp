#pragma once

#include <unordered_map>

#include "reference/driver/engine/bounds/fields.hpp"
#include "reference/driver/engine/machine.hpp"

namespace coopcheck::driver {

// What was stored where, as which type and with what doubt. It takes room only near the bytes that are written.
class Shadow {
 public:
  // The doubt has no packing. What is left of a scalar that this one overlaps becomes single bytes.
  void put(const std::byte* at, Component type, const Doubt& doubt);
  // The fields of the scalars that overlap these bytes.
  [[nodiscard]] Fields fields_at(const Packings& packings, const std::byte* at, uint32_t bytes) const;
  // Null unless a scalar of exactly this type starts there.
  [[nodiscard]] const Doubt* find(const std::byte* at, Component type) const;
  void open(const std::byte* at, Open why);
  void for_each(const std::function<void(const std::byte*, Component, const Doubt&)>& visit) const;

 private:
  static constexpr size_t page_bytes = 256;
  static constexpr uint8_t inside = 0xff;
  struct Page {
    std::array<uint8_t, page_bytes> tags{};     // Where a scalar starts, 1 more than its type.
    std::array<uint16_t, page_bytes> places{};  // 1 more than the index of its doubt, if it has ever had one.
    std::vector<Doubt> doubts;

    [[nodiscard]] const Doubt& doubt(size_t at) const { return places[at] == 0 ? no_doubt : doubts[places[at] - 1]; }
    [[nodiscard]] Component type(size_t at) const { return static_cast<Component>(tags[at] - 1); }
    void set(size_t at, Component type, const Doubt& doubt);
  };

  [[nodiscard]] Page* page_of(const std::byte* at) const;

  std::unordered_map<uintptr_t, Page> pages_;
  mutable std::pair<uintptr_t, Page*> last_{};
};

// The registers of a lane that follows two ways at once, for the way that waits.
struct Path {
  uint32_t subgroup;
  uint32_t lane;
  uint32_t target;
  Open why;
  std::vector<Cell> cells;
  std::vector<Doubt> doubts;
  std::vector<bool> undefined;
};

// The state of a dispatch that tracks bounds.
struct Tracker {
  Tracker(Machine& owner, Team team);

  void start_workgroup();
  // All that it has stored is open, and it may store more.
  void abandon_workgroup(Open why);
  // Fills in the machine's observations.
  void finish();

  [[nodiscard]] bool is_shared(const std::byte* at) const;
  [[nodiscard]] Shadow& shadow_of(const std::byte* at) { return is_shared(at) ? shared : buffers; }
  // Why any byte of the buffer at that address may have changed.
  [[nodiscard]] Open spoilage_at(const std::byte* at) const;

  Machine* machine;
  std::vector<Doubt> doubts;
  std::vector<Mask> doubtful;
  Packings packings;
  Shadow shared;
  Shadow buffers;
  std::vector<const std::byte*> stores;  // This workgroup's, to buffers.
  std::vector<std::pair<std::span<const std::byte>, Open>> spoiled;
  std::vector<Path> paths;
  Open last_fork = Open::branch;
  uint32_t nested_forks = 0;
  bool has_abandoned = false;
};

}  // namespace coopcheck::driver
