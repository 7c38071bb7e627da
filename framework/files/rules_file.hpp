#pragma once

#include <string>

namespace coopcheck {

// Every rule with its families, and every cap: what `coopcheck rules --json` prints.
std::string rules_to_json();

}  // namespace coopcheck
