#include "cli/reduce/reduce.hpp"

#include <fmt/format.h>

#include "cli/check/soundness.hpp"
#include "cli/reduce/shrink.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/runner/bundler.hpp"
#include "framework/shader/glsl.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

struct Trial {
  Bundle bundle;  // With the expected values that the driver was held to.
  Finding objection;
  Outcome outcome;

  [[nodiscard]] bool fails() const { return outcome.verdict.status == Status::fail; }
};

// Only what the reference driver finds sound reaches the real one.
class Reducer {
 public:
  Reducer(const Target& target, const RunOptions& options)
      : target_(&target), driver_(target, options), timeout_(options.timeout_seconds) {}

  // Chooses the freest way to edit under which the bundle still fails.
  Trial start(const Bundle& bundle) {
    Trial trial;
    for (const bool watches_buffers : {true, false}) {
      reference_.emplace(target_->capabilities, timeout_, watches_buffers);
      const Clock::time_point began = Clock::now();
      if (reference_->runs_of(bundle).front().verdict.status != Status::pass && watches_buffers) continue;
      // An edit may well make a loop endless.
      reference_.emplace(target_->capabilities, std::min(timeout_, 0.3 + seconds_since(began)), watches_buffers);
      break;
    }
    for (const bool keeps : {false, true}) {
      if (trial.fails() || (keeps && bundle.recorded)) break;
      keeps_expected_ = keeps;
      trial = attempt(bundle);
    }
    return trial;
  }

  Trial attempt(const Bundle& bundle) {
    Trial trial{bundle};
    if (keeps_expected_) {
      trial.objection = objection_to_own_values(bundle).value_or(Finding{});
    } else if (reference_) {
      trial.objection = remake_expected(trial.bundle, *reference_);
    }
    if (trial.objection.code != exit_code::success) return trial;
    Replay replay(trial.bundle, target_->capabilities);
    replay.test.disputed.clear();
    trial.outcome = driver_.run(replay);
    return trial;
  }

  [[nodiscard]] bool keeps_expected() const { return keeps_expected_; }

 private:
  std::optional<Finding> objection_to_own_values(const Bundle& bundle) {
    const Case test = Replay(bundle, target_->capabilities).test;
    if (!test.prepare || !reference_) return Finding{exit_code::nothing_ran, "UNSUPPORTED: " + test.unsupported};
    Random unused(test.name, 0);
    return objection_to(test.prepare(unused), reference_->runs_of(bundle), bundle.spirv);
  }

  const Target* target_;
  BundleRunner driver_;
  double timeout_;
  std::optional<ReferenceDriver> reference_;
  bool keeps_expected_ = false;
};

size_t lines_in(const Bundle& bundle) { return std::ranges::count(text_of(bundle), '\n'); }

void write_reduced(const Bundle& original, Trial first, Reducer& reducer, const Target& target,
                   const RunOptions& options, double seconds, const OutputFolder& out) {
  const std::string symptom = symptom_of(first.outcome.verdict);
  fmt::print(stderr, "coopcheck: reducing a {} on {}, of {} lines\n", name_of(first.outcome.verdict.kind), target.slug,
             lines_in(original));
  if (reducer.keeps_expected())
    fmt::print(stderr, "coopcheck: only the case's own expected values show it, so no edit may change them\n");
  Trial best = std::move(first);
  const auto still_fails = [&](const Bundle& candidate) {
    try {
      Trial trial = reducer.attempt(candidate);
      if (!trial.fails() || symptom_of(trial.outcome.verdict) != symptom) return false;
      best = std::move(trial);
      return true;
    } catch (const InvalidBundle&) {
      return false;
    }
  };
  const Clock::time_point start = Clock::now();
  const bool is_minimal =
      shrink(original, {still_fails, [&] { return os::interruption() != 0 || seconds_since(start) > seconds; }});
  best.bundle.rule = original.rule;
  BundleWriter(target, options).write(out, "", best.bundle, best.outcome);
  if (!original.disputed.empty())
    fmt::print("DISPUTED: this may be no fault, as the specification is unclear: {}\n", printable(original.disputed));
  fmt::print("{}\n{}\n{} {} lines: {}\n", printable(text_of(best.bundle)), printable(best.outcome.verdict.message),
             is_minimal ? "reduced to" : "stopped early; partly reduced to", lines_in(best.bundle), options.out);
}

std::optional<Bundle> bundle_named(const Target& target, const std::string& name, const RunOptions& options) {
  const std::optional<Case> test = case_named(target.capabilities, name);
  if (!test || !test->unsupported.empty()) return std::nullopt;
  if (!test->pipeline) throw UsageError(name + " has no shader to reduce");
  const Module module = module_for(test->pipeline, target.capabilities);
  if (module.error) throw UsageError(module.error->message);
  return bundle_of(target, *test, *module.spirv, options);
}

}  // namespace

int reduce_command(RunOptions options, const std::string& subject, double seconds) {
  os::catch_interruptions();
  const OutputFolder out(options.out, "reduce");
  out.require_empty();
  options.jobs = 1;
  std::optional<Bundle> given;
  if (fs::is_directory(subject)) {
    options.strict = given.emplace(read_bundle(subject)).strict;
    play_own_device(options, subject);
  }
  std::optional<int> code;
  for (const Target& target : chosen_targets(options)) {
    const std::optional<Bundle> bundle = given || target.listing_crash ? given : bundle_named(target, subject, options);
    if (!bundle || target.listing_crash) continue;
    Reducer reducer(target, options);
    Trial first = reducer.start(*bundle);
    const bool fails = first.fails();
    if (fails) write_reduced(*bundle, first, reducer, target, options, seconds, out);
    if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
    if (fails) return exit_code::success;
    const bool is_sound = first.objection.code == exit_code::success;
    fmt::print("{}: {}\n", target.slug,
               printable(is_sound ? "it does not fail, so there is nothing to reduce" : first.objection.text));
    code = worse_exit_code(code.value_or(exit_code::nothing_ran), is_sound ? exit_code::broken : first.objection.code);
  }
  if (!code)
    throw UsageError(
        fmt::format("{} is no folder, and no case of a chosen device; `coopcheck list` prints exact names", subject));
  return *code;
}

int remake_command(RunOptions options, const fs::path& folder) {
  const OutputFolder out(options.out, "remake");
  out.require_empty();
  Bundle bundle = read_bundle(folder);
  const bool is_glsl = !bundle.glsl.empty();
  if (const fs::path file = folder / (is_glsl ? bundle_glsl_file : bundle_assembly_file); fs::exists(file)) {
    const std::string text = read_text_file(file, 16 * mebibyte);
    try {
      bundle.spirv = (is_glsl ? compile_glsl : assemble)(text, {}, bundle.pipeline.spirv_minor_version);
      validate(bundle.spirv, true);
    } catch (const SuiteError& problem) {
      throw UsageError(fmt::format("{}: {}", file.string(), printable(problem.what())));
    }
    if (is_glsl) bundle.glsl = text;
    bundle.pipeline.shader = "edited";
    bundle.pipeline.defines.clear();
  }
  options.devices = {"reference"};
  play_own_device(options, folder);
  const Target target = chosen_targets(options).front();
  ReferenceDriver reference(target.capabilities, options.timeout_seconds);
  const Finding finding = remake_expected(bundle, reference);
  fmt::print("{}\n", printable(finding.text));
  if (finding.code == exit_code::success) BundleWriter(target, options).write(out, "", bundle, {});
  return finding.code;
}

}  // namespace coopcheck
