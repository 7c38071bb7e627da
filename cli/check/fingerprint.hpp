#pragma once

#include "cli/check/interpreter.hpp"
#include "framework/runner/bundle_runner.hpp"

namespace coopcheck {

// Finds out how a device sums in a shader's multiply-adds of floats. Each kind is probed once.
class Prober {
 public:
  Prober(const Capabilities& device, BundleRunner& runner) : device_(&device), runner_(&runner) {}

  // A multiply whose probe is not conclusive is left out.
  Fingerprint fingerprint_for(const Bundle& bundle);

 private:
  std::optional<driver::Summation> probe(const Entry& multiply, const Bundle& bundle, uint32_t invocations);

  const Capabilities* device_;
  BundleRunner* runner_;
  std::map<Entry, std::optional<driver::Summation>> known_;
};

// A line for each of the bundle's multiply-adds that sums less precisely than expected, or in no known way.
std::string remarks_on(const Fingerprint& fingerprint, const Bundle& bundle);

}  // namespace coopcheck
