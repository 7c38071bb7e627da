#include "reference/driver/engine/bounds/tracker.hpp"

#include <algorithm>
#include <cmath>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/real.hpp"

namespace coopcheck::driver {
namespace {

bool lies_in(std::span<const std::byte> range, const std::byte* at) {
  return std::bit_cast<uintptr_t>(at) - std::bit_cast<uintptr_t>(range.data()) < range.size();
}

Stored stored_of(const Packings& packings, const std::byte* at, Component type, const Doubt& doubt) {
  const Cell cell = load_cell(at, bytes_of(type));
  if (doubt.open != Open::no) return {at, type, doubt.open};
  if (is_float(type)) {
    const Precision precision(type, {.flushes = false});
    const double value = to_double(type, cell);
    const Real real = real_of(type, cell, doubt, precision);
    // Without float controls, not even a copy need keep an infinity or a NaN.
    if (!(real.size() <= precision.largest)) return {at, type, Open::unbounded};
    return {at, type, Open::no, false, std::min(real.low, value), std::max(real.high, value)};
  }
  if (!doubt.inexact) return {at, type};
  for (const bool is_signed : {is_signed_integer(type), !is_signed_integer(type)}) {
    const std::optional<Span> span = packings.span_of({type, cell, doubt}, is_signed);
    if (span && span->high - span->low == doubt.high - doubt.low)
      return {at, integer_component(bytes_of(type), is_signed), Open::no, false, span->low, span->high};
  }
  return {at, type, Open::branch};
}

}  // namespace

void Shadow::Page::set(size_t at, Component type, const Doubt& doubt) {
  tags[at] = static_cast<uint8_t>(static_cast<uint8_t>(type) + 1);
  std::fill_n(tags.begin() + static_cast<ptrdiff_t>(at) + 1, bytes_of(type) - 1, inside);
  if (places[at] == 0 && doubt.inexact) {
    doubts.emplace_back();
    places[at] = static_cast<uint16_t>(doubts.size());
  }
  if (places[at] != 0) doubts[places[at] - 1] = doubt;
}

Shadow::Page* Shadow::page_of(const std::byte* at) const {
  const uintptr_t number = std::bit_cast<uintptr_t>(at) / page_bytes;
  if (last_.first == number) return last_.second;
  const auto found = pages_.find(number);
  last_ = {number, found == pages_.end() ? nullptr : const_cast<Page*>(&found->second)};
  return last_.second;
}

void Shadow::put(const std::byte* at, Component type, const Doubt& doubt) {
  const size_t first = std::bit_cast<uintptr_t>(at) % page_bytes;
  const size_t bytes = bytes_of(type);
  // Only an access that is allowed to be misaligned can cross a page.
  if (first + bytes > page_bytes) throw LostTrack{Open::undefined};
  if (page_of(at) == nullptr) last_.second = &pages_[last_.first];
  Page& page = *last_.second;
  size_t start = first;
  while (page.tags[start] == inside) --start;
  if (page.tags[start] != 0 && bytes_of(page.type(start)) > bytes) {
    const Doubt old = page.doubt(start);
    const Doubt rest = old.inexact ? Doubt::opened(cause_of(old)) : no_doubt;
    for (uint32_t k = bytes_of(page.type(start)); k-- > 0;) page.set(start + k, Component::u8, rest);
  }
  page.set(first, type, doubt);
}

const Doubt* Shadow::find(const std::byte* at, Component type) const {
  const Page* page = page_of(at);
  const size_t first = std::bit_cast<uintptr_t>(at) % page_bytes;
  if (page == nullptr) return &no_doubt;
  return page->tags[first] != inside && page->tags[first] != 0 && page->type(first) == type ? &page->doubt(first)
                                                                                            : nullptr;
}

Fields Shadow::fields_at(const Packings& packings, const std::byte* at, uint32_t bytes) const {
  Fields fields;
  const Page* page = page_of(at);
  if (page == nullptr) return fields;
  const size_t first = std::bit_cast<uintptr_t>(at) % page_bytes;
  size_t start = first;
  while (page->tags[start] == inside) --start;
  for (; start < std::min(first + bytes, page_bytes); ++start) {
    if (page->tags[start] == 0 || page->tags[start] == inside) continue;
    const Scalar x{page->type(start), load_cell(at - first + start, bytes_of(page->type(start))), page->doubt(start)};
    const auto skipped = static_cast<uint32_t>(8 * (std::max(first, start) - start));
    const auto to = static_cast<uint32_t>(8 * (std::max(first, start) - first));
    for (const Field& field : cut(packings.fields_of(x), x.cell, skipped, 8 * bytes - to, to)) fields.push_back(field);
  }
  return fields;
}

void Shadow::open(const std::byte* at, Open why) {
  Page& page = *page_of(at);
  const size_t first = std::bit_cast<uintptr_t>(at) % page_bytes;
  if (page.tags[first] != inside) page.set(first, page.type(first), Doubt::opened(why));
}

void Shadow::for_each(const std::function<void(const std::byte*, Component, const Doubt&)>& visit) const {
  for (const auto& [number, page] : pages_) {
    for (size_t at = 0; at < page_bytes; ++at) {
      if (page.tags[at] != 0 && page.tags[at] != inside)
        visit(std::bit_cast<const std::byte*>(number * page_bytes + at), page.type(at), page.doubt(at));
    }
  }
}

Tracker::Tracker(Machine& owner, Team team)
    : machine(&owner),
      doubts(size_t{owner.program.slots} * team[0].size * team.size()),
      doubtful(owner.program.slots * team.size()) {
  for (Subgroup& s : team) {
    s.doubts = &doubts[size_t{s.index} * owner.program.slots * s.size];
    s.doubtful = &doubtful[size_t{s.index} * owner.program.slots];
  }
}

void Tracker::start_workgroup() {
  std::ranges::fill(doubtful, 0);
  packings.clear();
  shared = {};
  stores.clear();
  paths.clear();
}

void Tracker::abandon_workgroup(Open why) {
  for (const std::byte* at : stores) buffers.open(at, why);
  machine->observed.lost_track = why;
  has_abandoned = true;
}

bool Tracker::is_shared(const std::byte* at) const { return lies_in(machine->shared, at); }

Open Tracker::spoilage_at(const std::byte* at) const {
  const auto found = std::ranges::find_if(spoiled, [&](const auto& each) { return lies_in(each.first, at); });
  return found == spoiled.end() ? Open::no : found->second;
}

void Tracker::finish() {
  Observations& observed = machine->observed;
  // Through atomics, any workgroup may depend on the one that was abandoned.
  const Open all = has_abandoned && machine->program.has_buffer_atomics ? observed.lost_track : Open::no;
  buffers.for_each([&](const std::byte* at, Component type, const Doubt& doubt) {
    const Open open = std::max(all, spoilage_at(at));
    observed.stores.push_back(stored_of(packings, at, type, open == Open::no ? doubt : Doubt::opened(open)));
  });
  std::ranges::sort(observed.stores, std::less{}, &Stored::at);
}

}  // namespace coopcheck::driver
