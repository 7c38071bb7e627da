#pragma once

#include "cli/check/agreement.hpp"
#include "framework/bundle/bundle_file.hpp"
#include "framework/runner/session.hpp"

namespace coopcheck {

namespace driver {
struct Variation;
}

// The outcome of one case with a module of its own. A loss of the agent is its verdict, whenever that came.
Outcome run_module(const Target& target, const RunOptions& options, const Case& test, const Spirv& module);

struct ReferenceRun {
  const driver::Variation* variation = nullptr;  // Null for the ordinary driver.
  uint32_t subgroup_size = 0;
  Verdict verdict;
  Contents contents;

  [[nodiscard]] bool changes_rounding() const;
  [[nodiscard]] std::string in_words() const;
};

// Runs the bundle on the reference driver as `device`: first as it is, and if that passes, under each legal variation
// and with each subgroup size that the device may choose.
std::vector<ReferenceRun> reference_runs(const Bundle& bundle, const Capabilities& device, const RunOptions& options);

}  // namespace coopcheck
