#pragma once

#include <functional>

#include "framework/protocol/messages.hpp"

namespace coopcheck {

struct Sample {
  double device_seconds = 0;  // Between its timestamps.
  double own_seconds = 0;     // From the submission to its fence, by the agent's clock.
};

// Finds the number of turns at which a dispatch lasts long enough to be timed, and then takes the samples. For no
// turns, `run` submits all but the dispatch.
protocol::Timings timings_of(const std::function<Sample(uint32_t turns)>& run);

}  // namespace coopcheck
