#pragma once

#include <string>
#include <vector>

#include "framework/model/device/capabilities.hpp"

// One call of a cooperative-matrix query, as the driver answered it.
namespace coopcheck {

enum class EntryList : uint8_t { khr, flexible, properties2 };

// What every member of the array holds before the call.
inline constexpr uint32_t unwritten_member = 0xa5a5a5a5;
// No driver has so many entries, so a greater count is garbage.
inline constexpr uint32_t most_entries = 1U << 16U;

struct EntryQuery {
  EntryList list{};
  uint32_t count = 0;  // What the driver is told.
  uint32_t room = 0;   // How many entries the array really has. With 0, the driver gets no array.
};

struct RawEntry {
  bool header_intact = false;     // Its sType and pNext.
  std::vector<uint32_t> members;  // Those after pNext.
};

struct RawEntries {
  std::string result;  // Such as "VK_SUCCESS". It is VK_ERROR_EXTENSION_NOT_PRESENT if there is no such command.
  uint32_t count = 0;
  std::vector<RawEntry> entries;  // The whole room.
};

// What a case that dispatches nothing can ask of the device.
class PhysicalDevice {
 public:
  virtual ~PhysicalDevice() = default;
  [[nodiscard]] virtual const Capabilities& capabilities() const = 0;
  // The maintenance1 query is asked about subgroup scope at a varying size, which must have entries.
  [[nodiscard]] virtual RawEntries list(const EntryQuery& query) const = 0;
};

}  // namespace coopcheck
