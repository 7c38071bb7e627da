#pragma once

#include "framework/model/device/capabilities.hpp"

namespace coopcheck {

// Whether `entry` is like `granule`, but with sizes that are multiples of its own.
bool is_multiple(const Entry& entry, Entry granule);

// What `before` advertises and `now` does not, in words. The other way round, it gives what was gained.
std::vector<std::string> lost_support(const Capabilities& before, const Capabilities& now);

}  // namespace coopcheck
