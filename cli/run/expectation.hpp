#pragma once

#include "framework/files/capability_file.hpp"
#include "framework/runner/targets.hpp"

namespace coopcheck {

// One --expect: a capability file, all of which a device must still advertise.
struct Expectation {
  std::string device;  // What stood before the =, if anything.
  std::string file;
  CapabilityFile content;
};

// A failure `run.expect` for each device that has lost something, and one of no device for those that are gone.
std::vector<Result> unmet_expectations(const std::vector<Expectation>& expectations,
                                       const std::vector<Target>& targets);

}  // namespace coopcheck
