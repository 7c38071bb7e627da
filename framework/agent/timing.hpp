#pragma once

#include <functional>

#include "framework/protocol/messages.hpp"

namespace coopcheck {

// Finds the number of turns at which a dispatch lasts long enough to be timed, and then takes the samples. `run` gives
// the seconds that the device's clock shows for so many turns.
protocol::Timings timings_of(const std::function<double(uint32_t turns)>& run);

}  // namespace coopcheck
