#pragma once

#include "reference/driver/icd/stage.hpp"

namespace coopcheck::driver {

// Calls `run`, which executes the dispatch with these bindings. Under COOPCHECK_RECORD, a dispatch of a shader with
// matrices is also saved as a bundle.
void run_recorded(VkDevice device, const Stage& stage, Bindings& bindings, std::array<uint32_t, 3> groups,
                  const std::function<void()>& run);

}  // namespace coopcheck::driver
