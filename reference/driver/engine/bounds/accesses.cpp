// Pointers, loads, stores and atomics.

#include <algorithm>
#include <cmath>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/scalars.hpp"
#include "reference/driver/engine/bounds/tracker.hpp"

namespace coopcheck::driver {
namespace {

void put(Tracker& tracker, const std::byte* at, Component type, const Doubt& doubt) {
  tracker.shadow_of(at).put(at, type, doubt);
  if (!tracker.is_shared(at)) tracker.stores.push_back(at);
}

// Memory holds only numbers of the type, so the bounds move in to those.
Doubt as_stored(Component type, Cell cell, const Doubt& doubt) {
  if (!doubt.inexact || doubt.open != Open::no || type == Component::f64) return doubt;
  const Precision precision(type, {.flushes = false});
  const Real real = real_of(type, cell, doubt, precision);
  const double below = precision.ulp(real.low);
  const double above = precision.ulp(real.high);
  return doubt_of(type, cell, real.with(std::ceil(real.low / below) * below, std::floor(real.high / above) * above));
}

// Each part is as small as its fields allow, in whole bytes.
void put_fields(Tracker& tracker, const std::byte* at, uint32_t bytes, const Fields& fields) {
  const Cell cell = load_cell(at, bytes);
  const uint32_t half = 4 * bytes;
  const auto crosses = [&](const Field& field) { return field.shift < half && field.shift + field.bits > half; };
  if (fields.size() == 1 && fields[0].is_real() && fields[0].bits == 8 * bytes) {
    put(tracker, at, fields[0].doubt.type, as_stored(fields[0].doubt.type, cell, fields[0].doubt));
  } else if (fields.empty() || bytes == 1 || std::ranges::any_of(fields, crosses)) {
    put(tracker, at, integer_component(bytes, false), as_integer(fields, cell, 8 * bytes));
  } else {
    put(tracker, at, integer_component(bytes, false), no_doubt);
    put_fields(tracker, at, bytes / 2, cut(fields, cell, 0, half));
    put_fields(tracker, at + bytes / 2, bytes / 2, cut(fields, cell, half, half));
  }
}

Doubt pointer_doubt(const Subgroup& s, Slot slot, uint32_t lane) {
  return s.machine->tracker->packings.unpacked(scalar_in(s, slot, lane, Component::u64));
}

// A store through a doubtful pointer may have gone to any place within its reach.
void spoil(Tracker& tracker, Place place, Component type, const Doubt& pointer) {
  constexpr double furthest = 4096;
  const std::span<const std::byte> range = place.region->range;
  if (pointer.open != Open::no || pointer.high - pointer.low > furthest) {
    if (place.region->storage == Storage::Workgroup) throw LostTrack{cause_of(pointer)};
    tracker.machine->observed.lost_track = cause_of(pointer);
    if (tracker.spoilage_at(range.data()) == Open::no) tracker.spoiled.emplace_back(range, cause_of(pointer));
    return;
  }
  for (auto by = static_cast<int64_t>(pointer.low); by <= static_cast<int64_t>(pointer.high); by += bytes_of(type)) {
    const uint64_t offset = place.offset + by;
    if (offset < range.size() && offset + bytes_of(type) <= range.size())
      put(tracker, &range[offset], type, Doubt::opened(Open::branch));
  }
}

// Calls visit(slot, lane, type, place, bytes) for each scalar of a load or a store. `bytes` is null out of bounds.
void for_each_scalar(const Subgroup& s, const Instruction& i, const auto& visit) {
  s.each_slowly([&](uint32_t lane) {
    const Place start = s.machine->place_of(i.storage, s.at(i.a)[lane]);
    for (uint32_t k = 0; k < i.count; ++k) {
      const auto type = static_cast<Component>(i.list[2 * k + 1]);
      const Place place{start.region, start.offset + i.list[2 * k]};
      visit(i.result + k, lane, type, place, s.machine->reach(*place.region, place.offset, bytes_of(type), true));
    }
  });
}

// In any order, each addition may round at the size of all terms. The spread keeps that room apart from the exact sum.
Doubt atomic_sum(const Scalar& before, const Scalar& term) {
  const Precision precision(before.type, {});
  Doubt exact = before.doubt;
  exact.spread = 0;
  const Real a = real_of(before.type, before.cell, exact, precision);
  const Real b = real_of(term.type, term.cell, term.doubt, precision);
  const double earlier = std::max(a.terms, a.size());
  const double terms = earlier + b.size();
  if (!(terms <= precision.largest)) return Doubt::opened(Open::unbounded);
  const double steps = spreads * before.doubt.spread / precision.ulp(earlier) + 1;
  return {.low = a.low + b.low,
          .high = a.high + b.high,
          .spread = static_cast<float>(steps * precision.ulp(terms) / spreads),
          .magnitude = static_cast<float>(terms),
          .type = before.type,
          .inexact = true};
}

}  // namespace

Doubt doubt_at(const Machine& machine, const std::byte* at, Component type) {
  Tracker& tracker = *machine.tracker;
  if (const Open open = tracker.spoilage_at(at); open != Open::no) return Doubt::opened(open);
  const Shadow& shadow = tracker.shadow_of(at);
  if (const Doubt* doubt = shadow.find(at, type)) return *doubt;
  return tracker.packings.doubt_of(type, load_cell(at, bytes_of(type)),
                                   shadow.fields_at(tracker.packings, at, bytes_of(type)));
}

void note_doubt(const Subgroup& s, uint32_t lane, const std::byte* at, Component type, Doubt doubt, bool is_undefined) {
  Tracker& tracker = *s.machine->tracker;
  if (is_undefined) doubt = Doubt::opened(Open::undefined);
  if (has_lane(s.forked, lane)) doubt = Doubt::opened(cause_of_fork(s));
  const Cell cell = load_cell(at, bytes_of(type));
  if (doubt.packing != 0)
    return put_fields(tracker, at, bytes_of(type), tracker.packings.fields_of({type, cell, doubt}));
  put(tracker, at, type, is_float(type) ? as_stored(type, cell, doubt) : doubt);
}

void bound_chain(Subgroup& s, const Instruction& i) {
  Mask lanes = s.doubtful_in(i.a);
  for (const Index& index : i.indices) lanes |= s.doubtful_in(index.slot);
  s.doubtful[i.result] &= ~s.active;
  if (lanes == 0) return;
  s.each_slowly([&](uint32_t lane) {
    Doubt sum = pointer_doubt(s, i.a, lane);
    for (const Index& index : i.indices) {
      const Scalar x = scalar_in(s, index.slot, lane, integer_component(index.bits / 8, false));
      Doubt doubt = s.machine->tracker->packings.unpacked(x);
      if (index.length != 0) {
        // Beyond its array, the shader would be at fault.
        const auto value = static_cast<double>(x.cell);
        const bool is_open = doubt.open != Open::no;
        doubt = {.low = is_open ? -value : std::max(doubt.low, -value),
                 .high = std::min(is_open ? HUGE_VAL : doubt.high, index.length - 1 - value)};
      }
      const auto stride = static_cast<double>(index.stride);
      sum = {.low = sum.low + doubt.low * stride,
             .high = sum.high + doubt.high * stride,
             .open = std::max(sum.open, doubt.open)};
    }
    s.set_doubt(i.result, lane, sum.open != Open::no ? Doubt::opened(sum.open) : integer_doubt(sum.low, sum.high, 64));
  });
}

void bound_register_load(Subgroup& s, const Instruction& i) {
  if (s.doubtful_in(i.a) == 0) return;
  s.each_slowly([&](uint32_t lane) {
    const Doubt& pointer = s.doubt(i.a, lane);
    for (uint32_t k = 0; pointer.inexact && k < i.count; ++k)
      s.set_doubt(i.result + k, lane, Doubt::opened(cause_of(pointer)));
  });
}

void bound_register_store(Subgroup& s, const Instruction& i) {
  if (s.doubtful_in(i.a) == 0) return;
  s.each_slowly([&](uint32_t lane) {
    const Doubt pointer = s.doubt(i.a, lane);
    if (pointer.open != Open::no) throw LostTrack{pointer.open};
    const auto at = static_cast<double>(s.at(i.a)[lane]);
    for (auto slot = static_cast<Slot>(at + pointer.low); pointer.inexact && slot < at + pointer.high + i.count; ++slot)
      s.set_doubt(slot, lane, Doubt::opened(Open::branch));
  });
}

void bound_load(Subgroup& s, const Instruction& i) {
  for_each_scalar(s, i, [&](Slot slot, uint32_t lane, Component type, Place place, const std::byte* at) {
    const Doubt& pointer = s.doubt(i.a, lane);
    if (pointer.inexact) return s.set_doubt(slot, lane, Doubt::opened(cause_of(pointer)));
    const bool is_input = at == nullptr || place.region->is_read_only;
    s.set_doubt(slot, lane, is_input ? no_doubt : doubt_at(*s.machine, at, type));
  });
}

void bound_store(Subgroup& s, const Instruction& i) {
  for_each_scalar(s, i, [&](Slot slot, uint32_t lane, Component type, Place place, const std::byte* at) {
    if (at != nullptr) note_doubt(s, lane, at, type, s.doubt(slot, lane), s.is_undefined(slot, lane));
    if (s.doubt(i.a, lane).inexact) spoil(*s.machine->tracker, place, type, pointer_doubt(s, i.a, lane));
  });
}

void bound_atomic(Subgroup& s, const Instruction& i, uint32_t lane, Place place, const std::byte* at) {
  Tracker& tracker = *s.machine->tracker;
  const Component type = i.type->component;
  const Cell after = load_cell(at, i.type->bytes);
  // The shadow reads the old bits from memory.
  auto* const memory = const_cast<std::byte*>(at);
  store_cell(memory, i.type->bytes, s.at(i.result)[lane]);
  const Scalar before{type, s.at(i.result)[lane], doubt_at(*s.machine, at, type)};
  store_cell(memory, i.type->bytes, after);

  const bool is_open = s.machine->program.behaviour.tracking == Tracking::atomics_open;
  const bool strays = s.doubt(i.a, lane).inexact;
  s.set_doubt(i.result, lane,
              is_open ? Doubt::opened(Open::atomics) : (strays ? Doubt::opened(Open::branch) : before.doubt));
  if (i.op == Op::OpAtomicLoad) return;
  const Scalar value = scalar_in(s, i.b, lane, type);
  Doubt doubt;
  if (i.op == Op::OpAtomicStore || i.op == Op::OpAtomicExchange || i.op == Op::OpAtomicCompareExchange) {
    const bool may_fail = i.op == Op::OpAtomicCompareExchange && (before.doubt.inexact || s.doubt(i.c, lane).inexact);
    const bool has_failed = i.op == Op::OpAtomicCompareExchange && before.cell != s.at(i.c)[lane];
    doubt = is_open || may_fail ? Doubt::opened(Open::atomics) : (has_failed ? before.doubt : value.doubt);
  } else if (i.op == Op::OpAtomicFAddEXT && before.doubt.open == Open::no && value.doubt.open == Open::no &&
             !has_lane(s.forked, lane) && !strays) {
    return put(tracker, at, type, atomic_sum(before, value));
  } else {
    doubt = ScalarRule(i, tracker.packings)(before, value, {type, 0, {}}, after);
  }
  note_doubt(s, lane, at, type, doubt, false);
  if (strays) spoil(tracker, place, type, pointer_doubt(s, i.a, lane));
}

}  // namespace coopcheck::driver
