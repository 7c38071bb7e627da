#pragma once

#include <cstdint>

namespace coopcheck {

// A troubled family asks for one as the count of a query, and the troubled agent does it where a driver would.
enum class Trouble : uint32_t { crash = 1000, get_killed, hang, lose_device, crash_once, chatter, interrupt };

}  // namespace coopcheck
