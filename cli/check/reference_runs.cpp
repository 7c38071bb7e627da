#include "cli/check/reference_runs.hpp"

#include <fmt/format.h>

#include "cli/run/setup.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/os/parallel.hpp"
#include "framework/shader/admission.hpp"
#include "reference/driver/engine/style.hpp"

namespace coopcheck {
namespace {

std::vector<uint32_t> other_subgroup_sizes(const Pipeline& pipeline, const Capabilities& device) {
  std::vector<uint32_t> sizes;
  if (!subgroup_size_may_vary(pipeline) || !device.can_require_subgroup_size()) return sizes;
  for (uint32_t size = device.limits.min_subgroup_size; size <= device.limits.max_subgroup_size; size *= 2) {
    if (size != device.limits.subgroup_size) sizes.push_back(size);
  }
  return sizes;
}

// With nothing to judge.
Bundle only_observing(Bundle bundle) {
  for (Buffer& buffer : bundle.dispatch.buffers) {
    buffer.checks.clear();
    buffer.exempt = std::max(buffer.exempt, Exempt::range);
  }
  bundle.dispatch.only_observes = true;
  bundle.inspected = false;
  bundle.disputed.clear();
  return bundle;
}

void carry_out(ReferenceRun& run, Replay replay, BundleRunner& runner) {
  replay.test.prepare = [&run, prepare = replay.test.prepare](Random& random) {
    Dispatch dispatch = prepare(random);
    dispatch.inspect = [&run](std::span<const Bytes> ranges) {
      run.contents.assign(ranges.begin(), ranges.end());
      return Verdict{};
    };
    return dispatch;
  };
  run.verdict = runner.run(replay).verdict;
}

}  // namespace

bool ReferenceRun::changes_rounding() const { return variation != nullptr && driver::changes_rounding(*variation); }

std::string ReferenceRun::in_words() const {
  if (variation != nullptr) return fmt::format("{} ({})", variation->trait.name, variation->trait.description);
  return subgroup_size == 0 ? "the device's defaults" : fmt::format("subgroups of {}", subgroup_size);
}

ReferenceDriver::ReferenceDriver(const Capabilities& device, double timeout_seconds, bool watches_buffers) {
  const std::filesystem::path profile = folder_.path() / "device.json";
  write_file_atomically(profile, capabilities_to_json(device));
  RunOptions options{.devices = {"reference:" + profile.string()}, .timeout_seconds = timeout_seconds};
  for (const char* name : {"FAULT", "MISBEHAVE", "VARIATION", "RECORD", "KEEP_GOING"}) {
    options.agent.environment.push_back(fmt::format("COOPCHECK_{}=", name));
  }
  target_ = chosen_targets(options).front();
  const auto add = [&](const driver::Variation* variation, const std::string& setting) {
    RunOptions own = options;
    own.agent.environment.push_back(setting);
    runners_.try_emplace(variation, target_, own);
  };
  add(nullptr, watches_buffers ? "COOPCHECK_BUFFER_RACES=1" : "COOPCHECK_VARIATION=");
  for (const driver::Variation& each : driver::engine_variations()) {
    if (!each.trait.needs_strict) add(&each, fmt::format("COOPCHECK_VARIATION={}", each.trait.name));
  }
}

std::vector<ReferenceRun> ReferenceDriver::runs_of(Bundle bundle) {
  bundle = only_observing(std::move(bundle));
  const Capabilities& device = target_.capabilities;
  const Replay replay(bundle, device);
  std::vector<ReferenceRun> runs(1);
  carry_out(runs.front(), replay, runners_.at(nullptr));
  if (runs.front().verdict.status != Status::pass) return runs;

  for (const uint32_t size : other_subgroup_sizes(*replay.test.pipeline, device)) {
    bundle.pipeline.required_subgroup_size = size;
    bundle.pipeline.allow_varying_subgroup_size = false;
    ReferenceRun run{.subgroup_size = size};
    carry_out(run, {bundle, device}, runners_.at(nullptr));
    // The device would not choose a size for which the workgroup has too many subgroups.
    if (run.verdict.status != Status::unsupported) runs.push_back(std::move(run));
  }
  const size_t first = runs.size();
  for (const auto& [variation, runner] : runners_) {
    if (variation != nullptr) runs.push_back({variation});
  }
  in_parallel(runs.size() - first, os::usable_cores(),
              [&](size_t i) { carry_out(runs[first + i], replay, runners_.at(runs[first + i].variation)); });
  return runs;
}

}  // namespace coopcheck
