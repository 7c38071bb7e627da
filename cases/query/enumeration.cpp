#include <fmt/format.h>

#include "framework/model/device/entry_query.hpp"
#include "framework/model/family.hpp"

namespace coopcheck::query_enumeration {
namespace {

constexpr uint32_t guard_entries = 4;

std::string problem_with(const PhysicalDevice& device, EntryList list, uint32_t capacity, uint32_t total) {
  const uint32_t room = std::max(capacity, total) + guard_entries;
  const RawEntries whole = device.list({list, total, room});
  const RawEntries answer = device.list({list, capacity, room});
  const std::string_view right_result = capacity < total ? "VK_INCOMPLETE" : "VK_SUCCESS";
  if (answer.result != right_result) return fmt::format("the query returned {}, not {}", answer.result, right_result);
  if (answer.count > capacity || (capacity >= total && answer.count != total)) {
    return fmt::format("the count became {}", answer.count);
  }
  for (size_t i = 0; i < answer.entries.size(); ++i) {
    const std::span members = answer.entries[i].members;
    if (!answer.entries[i].header_intact) return fmt::format("the sType or pNext of entry {} was overwritten", i);
    if (i >= capacity && std::ranges::count(members, unwritten_member) != std::ssize(members)) {
      return fmt::format("entry {}, beyond the array, was written", i);
    }
    if (i >= answer.count) continue;
    // A subgroup entry has no particular workgroupInvocations, which is the tenth member.
    if (std::ranges::count(members.first(std::min<size_t>(members.size(), 9)), unwritten_member) > 0) {
      return fmt::format("entry {} was counted, but not all of it was written", i);
    }
    if (std::ranges::count(whole.entries, answer.entries[i].members, &RawEntry::members) == 0) {
      return fmt::format("entry {} is not in the whole list", i);
    }
  }
  return "";
}

// `capacity_for` chooses the array's size from the total.
Verdict check_protocol(const PhysicalDevice& device, EntryList list, uint32_t (*capacity_for)(uint32_t)) {
  // With no array, the count that is passed in means nothing.
  constexpr uint32_t stale = 0x7fffffff;
  const RawEntries counted = device.list({list, stale, 0});
  if (counted.result == "VK_ERROR_EXTENSION_NOT_PRESENT")
    return mismatch("the extension is advertised, but its query is missing");
  if (counted.result != "VK_SUCCESS") return mismatch("the counting call returned " + counted.result);
  const uint32_t total = counted.count;
  if (total == stale) return mismatch("the counting call did not write the count");
  if (total > most_entries) return mismatch(fmt::format("the counting call gave {}", total));
  const std::string problem = problem_with(device, list, capacity_for(total), total);
  if (problem.empty()) return {};
  return mismatch(fmt::format("with room for {} of {} entries, {}", capacity_for(total), total, problem));
}

struct Capacity {
  const char* name;
  uint32_t (*for_total)(uint32_t);
};

constexpr std::array capacities{
    Capacity{"exact", [](uint32_t total) { return total; }},
    Capacity{"spare", [](uint32_t total) { return total + 3; }},
    Capacity{"one_short", [](uint32_t total) { return total - std::min(total, 1U); }},
    Capacity{"one", [](uint32_t) { return 1U; }},
    Capacity{"zero", [](uint32_t) { return 0U; }},
};

template <EntryList list>
void enumerate(const Capabilities& device, Cases& cases) {
  const std::string extension = list == EntryList::flexible ? "VK_NV_cooperative_matrix2" : "VK_KHR_cooperative_matrix";
  if (!device.has_extension(extension)) return cases.lacks("the extension " + extension);
  for (const Capacity& capacity : capacities) {
    cases.add_query({{"room", capacity.name}},
                    [=](const PhysicalDevice& physical) { return check_protocol(physical, list, capacity.for_total); });
  }
}

const Family khr{
    "query.enumerate", {.rule = "khr.query.enumerate", .needs = {}, .role = Role::query}, enumerate<EntryList::khr>};
const Family flexible{"query.enumerate_flexible",
                      {.rule = "nv2.query.enumerate", .needs = {}, .role = Role::query},
                      enumerate<EntryList::flexible>};
const Family properties2{"query.enumerate_properties2",
                         {.rule = "maintenance1.query.enumerate",
                          .needs = {Feature::cooperative_matrix, Feature::maintenance1_properties2},
                          .role = Role::query},
                         enumerate<EntryList::properties2>};

}  // namespace
}  // namespace coopcheck::query_enumeration
