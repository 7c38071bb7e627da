#include "cli/check/reference_runs.hpp"

#include <fmt/format.h>

#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"
#include "framework/runner/runner.hpp"
#include "reference/driver/engine/style.hpp"

namespace coopcheck {
namespace {

std::vector<ReferenceRun> runs_for(const Pipeline& pipeline, const Capabilities& device) {
  std::vector<ReferenceRun> runs(1);
  const bool may_vary = pipeline.allow_varying_subgroup_size || pipeline.spirv_minor_version >= 6;
  if (pipeline.required_subgroup_size == 0 && may_vary && device.can_require_subgroup_size()) {
    for (uint32_t size = device.limits.min_subgroup_size; size <= device.limits.max_subgroup_size; size *= 2) {
      if (size != device.limits.subgroup_size) runs.push_back({.subgroup_size = size});
    }
  }
  for (const driver::Variation& variation : driver::engine_variations()) {
    if (!variation.trait.needs_strict) runs.push_back({&variation});
  }
  return runs;
}

void carry_out(ReferenceRun& run, Bundle bundle, const Target& reference, RunOptions options) {
  if (run.subgroup_size != 0) {
    bundle.pipeline.required_subgroup_size = run.subgroup_size;
    bundle.pipeline.allow_varying_subgroup_size = false;
  }
  for (Buffer& buffer : bundle.dispatch.buffers) {
    buffer.checks.clear();
    buffer.exempt = std::max(buffer.exempt, Exempt::range);
  }
  bundle.dispatch.inspect = [&run](std::span<const Bytes> ranges) {
    run.contents.assign(ranges.begin(), ranges.end());
    return Verdict{};
  };
  bundle.dispatch.only_observes = true;
  if (run.variation != nullptr)
    options.agent.environment.push_back(fmt::format("COOPCHECK_VARIATION={}", run.variation->trait.name));
  const Case test = replayed_case(bundle, reference.capabilities);
  run.verdict = test.unsupported.empty() ? run_module(reference, options, test, bundle.spirv).verdict
                                         : unsupported_verdict(test.unsupported);
}

}  // namespace

Outcome run_module(const Target& target, const RunOptions& options, const Case& test, const Spirv& module) {
  Outcome outcome{error_verdict("it was interrupted")};
  Runner runner(target, options);
  runner.take_modules_from(
      [&](const auto& key) { return module_for(key, target.capabilities, std::make_shared<Spirv>(module)); });
  runner.run({{&test}}, {[&](const Case&, Outcome given) { return outcome = std::move(given), true; }});
  const std::optional<Verdict> loss = runner.finish();
  if (loss && outcome.verdict.status == Status::pass) outcome.verdict = *loss;
  return outcome;
}

bool ReferenceRun::changes_rounding() const { return variation != nullptr && driver::changes_rounding(*variation); }

std::string ReferenceRun::in_words() const {
  if (variation != nullptr) return fmt::format("{} ({})", variation->trait.name, variation->trait.description);
  return subgroup_size == 0 ? "the device's defaults" : fmt::format("subgroups of {}", subgroup_size);
}

std::vector<ReferenceRun> reference_runs(const Bundle& bundle, const Capabilities& device, const RunOptions& options) {
  const os::TemporaryFolder folder;
  const std::filesystem::path profile = folder.path() / "device.json";
  write_file_atomically(profile, capabilities_to_json(device));
  // On this machine, and without what the user has planted in the driver under test.
  const RunOptions local{
      .devices = {"reference:" + profile.string()},
      .timeout_seconds = options.timeout_seconds,
      .agent = {.environment = {"COOPCHECK_FAULT=", "COOPCHECK_MISBEHAVE=", "COOPCHECK_VARIATION="}}};
  const Target reference = chosen_targets(local).front();
  std::vector<ReferenceRun> runs = runs_for(bundle.pipeline, device);
  carry_out(runs.front(), bundle, reference, local);
  if (runs.front().verdict.status != Status::pass) return {runs.front()};
  in_parallel(runs.size() - 1, os::usable_cores(), [&](size_t i) { carry_out(runs[i + 1], bundle, reference, local); });
  // The device would not choose a size for which the workgroup has too many subgroups.
  std::erase_if(runs, [](const ReferenceRun& run) { return run.verdict.status == Status::unsupported; });
  return runs;
}

}  // namespace coopcheck
