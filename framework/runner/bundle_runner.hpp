#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/runner/runner.hpp"

namespace coopcheck {

// A bundle, ready for a device.
struct Replay {
  Replay(const Bundle& bundle, const Capabilities& device);

  Case test;  // Unsupported if it does not fit.
  Module module;
};

// Runs bundles one after another, in an agent that stays.
class BundleRunner {
 public:
  BundleRunner(const Target& target, RunOptions options);

  Outcome run(const Replay& replay);
  std::optional<Verdict> finish() { return runner_.finish(); }

 private:
  RunOptions options_;
  Runner runner_;
};

}  // namespace coopcheck
