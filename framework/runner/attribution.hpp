#pragma once

#include <set>

#include "framework/runner/worker_handle.hpp"

namespace coopcheck {

// The verdict of `run.unattributed`, if any of the losses is explained by none of the culprits: the cases that killed
// a worker by themselves.
std::optional<Verdict> unattributed_verdict(const std::vector<Loss>& losses, const std::set<const Case*>& culprits,
                                            double timeout_seconds);

}  // namespace coopcheck
