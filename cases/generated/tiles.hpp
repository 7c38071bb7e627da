#pragma once

#include <map>

#include "cases/generated/value.hpp"

namespace coopcheck::generator {

using Members = uint32_t;  // A bit for each subgroup.

struct SlotAccess {
  uint32_t tile = 0;
  uint32_t slot = 0;
  Layout layout = Layout::row_major;
  Members members = 0;  // Those that share the work.
};

// What a program's tiles hold while it is evaluated. Throws Invalid for a race, or for a read of what is not there.
class Tiles {
 public:
  Value read(const SlotAccess& access);
  void write(const SlotAccess& access, Value value);
  // Into the members' registers, and from there into the slot.
  void hold(const SlotAccess& access, Value value);
  void commit(const SlotAccess& access);
  void barrier(Members members, bool of_workgroup);

 private:
  struct Held {
    std::optional<Value> value;
    Layout layout = Layout::row_major;

    [[nodiscard]] Value in(Layout wanted) const;
  };
  // Who has made an access since the workgroup's last barrier, and since their own.
  struct Accesses {
    Members since_workgroup = 0;
    Members since_subgroup = 0;

    void add(Members members);
    void require_ordered_before(Members members) const;
  };
  struct Slot {
    Held held;
    Accesses reads;
    Accesses writes;
  };

  std::map<std::pair<uint32_t, uint32_t>, Slot> slots_;
  std::map<std::pair<uint32_t, Members>, Held> registers_;
};

}  // namespace coopcheck::generator
