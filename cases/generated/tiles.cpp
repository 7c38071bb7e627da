#include "cases/generated/tiles.hpp"

#include <bit>

namespace coopcheck::generator {

Value Tiles::Held::in(Layout wanted) const {
  if (!value || layout != wanted) throw Invalid("a tile is read before it is written in that layout");
  return *value;
}

void Tiles::Accesses::add(Members members) {
  since_workgroup |= members;
  since_subgroup |= members;
}

// Any invocation may perform any part of an access, so even a subgroup's own need a barrier between them.
void Tiles::Accesses::require_ordered_before(Members members) const {
  const bool by_others = since_workgroup != 0 && !std::has_single_bit(since_workgroup | members);
  require(!by_others && since_subgroup == 0, "two accesses to a tile race");
}

Value Tiles::read(const SlotAccess& access) {
  Slot& slot = slots_[{access.tile, access.slot}];
  slot.writes.require_ordered_before(access.members);
  slot.reads.add(access.members);
  return slot.held.in(access.layout);
}

void Tiles::write(const SlotAccess& access, Value value) {
  Slot& slot = slots_[{access.tile, access.slot}];
  slot.reads.require_ordered_before(access.members);
  slot.writes.require_ordered_before(access.members);
  slot.writes.add(access.members);
  slot.held = {std::move(value), access.layout};
}

void Tiles::hold(const SlotAccess& access, Value value) {
  registers_[{access.tile, access.members}] = {std::move(value), access.layout};
}

void Tiles::commit(const SlotAccess& access) {
  write(access, registers_[{access.tile, access.members}].in(access.layout));
}

void Tiles::barrier(Members members, bool of_workgroup) {
  for (auto& [key, slot] : slots_) {
    for (Accesses* accesses : {&slot.reads, &slot.writes}) {
      accesses->since_subgroup &= ~members;
      if (of_workgroup) accesses->since_workgroup = 0;
    }
  }
}

}  // namespace coopcheck::generator
