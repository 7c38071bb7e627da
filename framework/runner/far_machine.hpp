#pragma once

#include "framework/model/run.hpp"

namespace coopcheck {

// For --ssh and --adb: the command that starts an agent over there. The first call finds out what the machine is, and
// copies the agent that suits it. Throws UsageError. Any thread may call it.
std::vector<std::string> far_command(const AgentPlace& place);

}  // namespace coopcheck
