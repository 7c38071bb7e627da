#include "cli/check/checker.hpp"

#include "framework/bundle/replay.hpp"
#include "framework/judge/judge.hpp"

namespace coopcheck {

Checker::Checker(const Target& target, const RunOptions& options, Terms given)
    : terms(std::move(given)),
      target_(&target),
      options_(options),
      driver_(target, options),
      prober_(target.capabilities, driver_) {}

Attempt Checker::attempt(Bundle bundle) {
  const Capabilities& device = target_->capabilities;
  if (const std::string misfit = fit_to(bundle, device); !misfit.empty())
    return {std::move(bundle), {exit_code::nothing_ran, "UNSUPPORTED: " + misfit}};
  if (!options_.compile_only) terms.fingerprint = prober_.fingerprint_for(bundle);
  Examination examination(std::move(bundle), device, terms);
  Attempt attempt{.objection = examination.objection(), .is_sound_throughout = examination.is_sound_throughout()};
  if (attempt.objection.code == exit_code::success) {
    attempt.outcome = driver_.run({examination.bundle(), device});
    const bool differs = attempt.outcome.verdict.kind == FailureKind::mismatch && !attempt.outcome.frames.empty();
    if (differs && examination.excuse(
                       [&](const Dispatch& x) { return judge(x, attempt.outcome.frames).status == Status::pass; })) {
      attempt = {.objection = examination.objection(), .is_sound_throughout = attempt.is_sound_throughout};
    } else if (differs && examination.has_harmful_race()) {
      attempt.objection = no_verdict("the driver's result differs, but the race that is allowed may be the cause\n" +
                                     std::exchange(attempt.outcome, {}).verdict.message);
    }
    attempt.account =
        examination.account() + (options_.compile_only ? "" : remarks_on(terms.fingerprint, examination.bundle()));
  }
  attempt.bundle = examination.bundle();
  attempt.may_be_compiled = examination.may_be_compiled();
  return attempt;
}

Attempt Checker::attempt_as_it_is(Bundle bundle) {
  const Capabilities& device = target_->capabilities;
  if (const std::string misfit = fit_to(bundle, device); !misfit.empty())
    return {std::move(bundle), {exit_code::nothing_ran, "UNSUPPORTED: " + misfit}};
  const Replay replay(bundle, device);
  Random unused(bundle.name, 0);
  const Finding objection = Examination::objection_to_own_values(bundle, replay.test.prepare(unused), device, terms);
  return {std::move(bundle), objection, objection.code == exit_code::success ? driver_.run(replay) : Outcome{}};
}

Outcome Checker::compile(const Bundle& bundle) const {
  RunOptions options = options_;
  options.compile_only = true;
  return BundleRunner(*target_, options).run({bundle, target_->capabilities});
}

}  // namespace coopcheck
