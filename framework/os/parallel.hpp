#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace coopcheck {

// Calls `work` with every number below `count`, on up to `jobs` threads. The first exception ends it.
void in_parallel(size_t count, uint32_t jobs, const std::function<void(size_t)>& work);

}  // namespace coopcheck
