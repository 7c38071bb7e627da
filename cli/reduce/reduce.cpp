#include "cli/reduce/reduce.hpp"

#include <fmt/format.h>

#include "cli/check/checker.hpp"
#include "cli/check/user_bundle.hpp"
#include "cli/reduce/shrink.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/bundler.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

class Reducer {
 public:
  Reducer(const Target& target, const RunOptions& options, const Terms& terms) : checker_(target, options, terms) {}

  // Chooses the freest way to edit under which the bundle still fails.
  Attempt start(const Bundle& bundle) {
    Attempt first;
    for (const auto& [keeps_expected, watches_buffers] :
         {std::pair(false, true), {false, false}, {true, true}, {true, false}}) {
      if (keeps_expected && bundle.recorded) break;
      // A case may have a race in a buffer that changes nothing. An edit may add none where there is none.
      if (!watches_buffers && first.objection.code != exit_code::faulty_shader) continue;
      keeps_expected_ = keeps_expected;
      checker_.terms.watches_buffers = watches_buffers;
      const Clock::time_point began = Clock::now();
      first = attempt(bundle);
      if (!first.fails()) continue;
      // An edit may well make a loop endless.
      checker_.terms.timeout_seconds = std::min(checker_.terms.timeout_seconds, 0.3 + seconds_since(began));
      break;
    }
    return first;
  }

  Attempt attempt(Bundle bundle) {
    const std::string disputed = std::exchange(bundle.disputed, "");
    Attempt made = keeps_expected_ ? checker_.attempt_as_it_is(std::move(bundle)) : checker_.attempt(std::move(bundle));
    made.bundle.disputed = disputed;
    // The refusal of a large array is disputed whatever the bundle says. Its message still says so.
    if (made.outcome.verdict.status == Status::disputed) made.outcome.verdict.status = Status::fail;
    return made;
  }

  [[nodiscard]] bool keeps_expected() const { return keeps_expected_; }

 private:
  Checker checker_;
  bool keeps_expected_ = false;
};

size_t lines_in(const Bundle& bundle) { return std::ranges::count(text_of(bundle), '\n'); }

void write_reduced(const Bundle& original, Attempt first, Reducer& reducer, const Target& target,
                   const RunOptions& options, double seconds, const OutputFolder& out) {
  const std::string symptom = symptom_of(first.outcome.verdict);
  fmt::print(stderr, "coopcheck: reducing a {} on {}, of {} lines\n", name_of(first.outcome.verdict.kind), target.slug,
             lines_in(original));
  if (reducer.keeps_expected())
    fmt::print(stderr, "coopcheck: only the case's own expected values show it, so no edit may change them\n");
  Attempt best = std::move(first);
  const auto still_fails = [&](const Bundle& candidate) {
    try {
      Attempt trial = reducer.attempt(candidate);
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

int reduce_command(RunOptions options, const std::string& subject, double seconds, const std::string& tolerance) {
  os::catch_interruptions();
  const Terms terms{.timeout_seconds = options.timeout_seconds, .tolerance = tolerance_from(tolerance)};
  const OutputFolder out(options.out, "reduce");
  out.require_empty();
  options.jobs = 1;
  std::optional<Bundle> given;
  if (fs::is_directory(subject)) {
    options.strict = given.emplace(read_bundle(subject)).strict;
    if (take_edits(*given, subject))
      fmt::print(stderr, "coopcheck: the bundle's shader was edited, and is reduced as it now stands\n");
    play_own_device(options, subject);
    allow_on_reference_driver(options, given->allowed);
  }
  std::optional<int> code;
  for (const Target& target : chosen_targets(options)) {
    const std::optional<Bundle> bundle = given || target.listing_crash ? given : bundle_named(target, subject, options);
    if (!bundle || target.listing_crash) continue;
    Reducer reducer(target, options, terms);
    Attempt first = reducer.start(*bundle);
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

int remake_command(RunOptions options, const fs::path& folder, const std::string& tolerance) {
  const OutputFolder out(options.out, "remake");
  out.require_empty();
  Bundle bundle = read_bundle(folder);
  take_edits(bundle, folder);
  options.devices = {"reference"};
  play_own_device(options, folder);
  const Target target = chosen_targets(options).front();
  if (const std::string misfit = fit_to(bundle, target.capabilities); !misfit.empty()) {
    fmt::print("UNSUPPORTED: {}\n", printable(misfit));
    return exit_code::nothing_ran;
  }
  Examination examination(std::move(bundle), target.capabilities, {options.timeout_seconds, tolerance_from(tolerance)});
  if (examination.objection().code == exit_code::success) examination.cover_all_sums();
  const auto& [code, objection] = examination.objection();
  fmt::print("{}\n", printable(code == exit_code::success ? examination.account() : objection));
  if (code == exit_code::success) BundleWriter(target, options).write(out, "", examination.bundle(), {});
  return code;
}

}  // namespace coopcheck
