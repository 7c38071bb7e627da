#pragma once

#include <memory>

#include "framework/model/run.hpp"
#include "framework/os/child.hpp"

namespace coopcheck {

// Whether a command of the user's stands between the host and the agent.
inline bool is_launched(const AgentPlace& place) { return !place.launch.empty() || !place.ssh.empty() || place.adb; }

// How a command that leads to an agent has ended.
std::string describe_link_exit(int status);

// Throws UsageError. Any thread may call it.
std::unique_ptr<os::Child> start_agent(const RunOptions& options);

}  // namespace coopcheck
