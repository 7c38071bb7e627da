#include <fmt/format.h>

#include <cstring>

#include "framework/agent/physical_device.hpp"
#include "framework/model/family.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t guard_entries = 4;

// The answer to one call with an array, which is poisoned and followed by guard entries.
template <class Properties>
struct Answer {
  VkResult result{};
  uint32_t count = 0;
  std::vector<Properties> entries;
};

template <class Properties>
Properties blank_entry() {
  Properties entry;
  std::memset(&entry, 0xa5, sizeof entry);
  entry.sType = entry_type<Properties>;
  entry.pNext = nullptr;
  return entry;
}

// Compares the members after pNext. Each is 4 bytes, and padding may follow the last, which a driver may copy.
template <class Properties>
std::vector<uint32_t> members_of(const Properties& entry) {
  constexpr bool is_flexible = requires { entry.workgroupInvocations; };
  constexpr bool has_scope = requires { entry.scope; };
  std::vector<uint32_t> members(7 + (has_scope ? 2 : 0) + (is_flexible ? 1 : 0));
  std::memcpy(members.data(), reinterpret_cast<const char*>(&entry) + sizeof(VkBaseOutStructure), 4 * members.size());
  return members;
}

template <class Properties>
class Protocol {
 public:
  using List = std::function<VkResult(uint32_t*, Properties*)>;
  explicit Protocol(List list) : list_(std::move(list)) {}

  // `capacity_for` chooses the array's size from the total.
  Verdict check(const std::function<uint32_t(uint32_t)>& capacity_for) const {
    // With no array, the count that is passed in means nothing.
    constexpr uint32_t stale = 0x7fffffff;
    uint32_t total = stale;
    if (const VkResult result = list_(&total, nullptr); result != VK_SUCCESS) {
      return mismatch(result == VK_ERROR_EXTENSION_NOT_PRESENT ? "the extension is advertised, but its query is missing"
                                                               : "the counting call returned " + result_name(result));
    }
    if (total == stale) return mismatch("the counting call did not write the count");
    const std::string problem = problem_with(capacity_for(total), total);
    if (problem.empty()) return {};
    return mismatch(fmt::format("with room for {} of {} entries, {}", capacity_for(total), total, problem));
  }

 private:
  [[nodiscard]] Answer<Properties> ask(uint32_t capacity, uint32_t total) const {
    Answer<Properties> answer{.count = capacity};
    answer.entries.assign(size_t{std::max(capacity, total)} + guard_entries, blank_entry<Properties>());
    answer.result = list_(&answer.count, answer.entries.data());
    return answer;
  }

  [[nodiscard]] std::string problem_with(uint32_t capacity, uint32_t total) const {
    const Answer<Properties> whole = ask(total, total);
    const Answer<Properties> answer = ask(capacity, total);
    const VkResult right_result = capacity < total ? VK_INCOMPLETE : VK_SUCCESS;
    if (answer.result != right_result) {
      return fmt::format("the query returned {}, not {}", result_name(answer.result), result_name(right_result));
    }
    if (answer.count > capacity || (capacity >= total && answer.count != total)) {
      return fmt::format("the count became {}", answer.count);
    }
    const std::vector<uint32_t> blank = members_of(blank_entry<Properties>());
    for (size_t i = 0; i < answer.entries.size(); ++i) {
      const Properties& entry = answer.entries[i];
      const std::vector<uint32_t> members = members_of(entry);
      if (entry.sType != entry_type<Properties> || entry.pNext != nullptr) {
        return fmt::format("the sType or pNext of entry {} was overwritten", i);
      }
      if (i >= capacity && members != blank) return fmt::format("entry {}, beyond the array, was written", i);
      if (i >= answer.count) continue;
      // A subgroup entry has no particular workgroupInvocations, which is the tenth member.
      if (std::ranges::count(std::span(members).first(std::min<size_t>(members.size(), 9)), blank[0]) > 0) {
        return fmt::format("entry {} was counted, but not all of it was written", i);
      }
      const auto same = [&](const Properties& other) { return members_of(other) == members; };
      if (std::ranges::none_of(whole.entries, same)) return fmt::format("entry {} is not in the whole list", i);
    }
    return "";
  }

  List list_;
};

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

template <class Properties>
void add_protocol(const Capabilities& device, Cases& cases, const std::string& extension) {
  if (!device.has_extension(extension)) return cases.lacks("the extension " + extension);
  for (const Capacity& capacity : capacities) {
    cases.add_query({capacity.name}, [=](const PhysicalDevice& physical) {
      const auto list = [&](uint32_t* count, Properties* entries) { return physical.list(count, entries); };
      return Protocol<Properties>(list).check(capacity.for_total);
    });
  }
}

const Family khr{"query.enumerate",
                 {.rule = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", .needs = {}},
                 [](const Capabilities& device, Cases& cases) {
                   add_protocol<VkCooperativeMatrixPropertiesKHR>(device, cases, "VK_KHR_cooperative_matrix");
                 }};

const Family flexible{"query.enumerate_flexible",
                      {.rule = "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", .needs = {}},
                      [](const Capabilities& device, Cases& cases) {
                        add_protocol<VkCooperativeMatrixFlexibleDimensionsPropertiesNV>(device, cases,
                                                                                        "VK_NV_cooperative_matrix2");
                      }};

// Asks about subgroup scope at a varying size, which must have entries.
void enumerate_properties2(const Capabilities& /*device*/, Cases& cases) {
  for (const Capacity& capacity : capacities) {
    cases.add_query({capacity.name}, [=](const PhysicalDevice& physical) {
      const auto list = [&](uint32_t* count, auto* entries) {
        return physical.list(Properties2Query{}, count, entries);
      };
      return Protocol<VkCooperativeMatrixProperties2EXT>(list).check(capacity.for_total);
    });
  }
}

const Family properties2{"query.enumerate_properties2",
                         {.rule = "vkGetPhysicalDeviceCooperativeMatrixProperties2EXT",
                          .needs = {Feature::cooperative_matrix, Feature::maintenance1_properties2}},
                         enumerate_properties2};

}  // namespace
}  // namespace coopcheck
