#include "framework/runner/bundle_runner.hpp"

#include "framework/bundle/replay.hpp"

namespace coopcheck {
namespace {

// Each bundle is a question of its own, however many crashed before it.
RunOptions one_at_a_time(RunOptions options) {
  options.jobs = 1;
  options.max_losses = 0;
  return options;
}

}  // namespace

Replay::Replay(const Bundle& bundle, const Capabilities& device) : test(replayed_case(bundle, device)) {
  if (test.pipeline) module = module_for(test.pipeline, device, std::make_shared<Spirv>(bundle.spirv));
}

BundleRunner::BundleRunner(const Target& target, RunOptions options)
    : options_(one_at_a_time(std::move(options))), runner_(target, options_) {}

Outcome BundleRunner::run(const Replay& replay) {
  if (!replay.test.unsupported.empty()) return {unsupported_verdict(replay.test.unsupported)};
  Outcome outcome{error_verdict("it was interrupted")};
  runner_.take_modules_from([&](const auto& /*pipeline*/) { return replay.module; });
  runner_.run_one(replay.test, {[&](const Case&, Outcome given) { return outcome = std::move(given), true; }});
  return outcome;
}

}  // namespace coopcheck
