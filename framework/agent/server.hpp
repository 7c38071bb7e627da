#pragma once

#include <functional>

#include "framework/agent/platform.hpp"

namespace coopcheck {

// Answers a host's requests until it has answered Quit and the input has ended. If the input ends before that, the
// host has gone: `abandoned` is called, and if it returns, this returns once the driver calls in flight have.
void serve(platform::Channel channel, const std::function<void()>& abandoned);

}  // namespace coopcheck
