#include "cli/record/judge_dispatch.hpp"

#include <fmt/format.h>

#include "cli/check/fingerprint.hpp"
#include "cli/check/user_bundle.hpp"
#include "cli/record/cut_down.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/judge/judge.hpp"
#include "framework/runner/bundler.hpp"

namespace coopcheck {
namespace {

// An application has some hundred kinds of dispatch.
constexpr uint64_t most_work_each = 30'000'000;

// An application's other queues, and the host, may write to the rest of a range at any time.
bool only_the_rest_differs(Dispatch expected, const Contents& after) {
  for (Buffer& buffer : expected.buffers) buffer.exempt = Exempt::range;
  return judge_ranges(expected, after).status == Status::pass;
}

}  // namespace

DispatchJudge::DispatchJudge(const Journal& journal, RunOptions options, const CheckOptions& check)
    : journal_(&journal),
      options_(std::move(options)),
      recording_(check.path),
      allowed_(rules_named(check.allowed)),
      tolerance_(tolerance_from(check.tolerance)),
      fingerprint_(read_fingerprint(journal)) {
  options_.in_process = true;  // So that no agent is asked for its compiled code.
}

Judgement DispatchJudge::judge(const RecordedDispatch& dispatch) const {
  if (std::ranges::min(dispatch.groups) == 0) return {};
  try {
    return judge(load(*journal_, dispatch));
  } catch (const SuiteError& problem) {
    return {{exit_code::faulty_shader, fmt::format("THE SHADER IS AT FAULT: {}", problem.what())}};
  } catch (const UsageError& problem) {
    return {no_verdict(problem.what())};
  }
}

Judgement DispatchJudge::judge(Loaded loaded) const {
  Terms terms{.timeout_seconds = options_.timeout_seconds,
              .tolerance = tolerance_,
              .most_work = most_work_each,
              .least_sample = 2,
              .locations = loaded.locations,
              .accepts = [&](const Dispatch& x) { return judge_ranges(x, loaded.after).status == Status::pass; }};
  for (const Entry& multiply : checked_module(loaded.bundle).multiplies) {
    if (fingerprint_.contains(name_of(multiply))) terms.fingerprint[multiply] = fingerprint_.at(name_of(multiply));
  }
  loaded.bundle.allowed = allowed_;
  Examination examination(std::move(loaded.bundle), journal_->device, terms);
  const auto is_open = [&] { return examination.objection().code != exit_code::success; };
  const bool is_wrong =
      !is_open() && !terms.accepts(examination.bundle().dispatch) && !examination.excuse(terms.accepts);
  Judgement result{examination.objection(), examination.workgroups(), examination.sample().size()};
  if (result.sampled == 0) result.sampled = result.workgroups;
  for (const Judged& each : examination.coverage()) {
    result.written += each.written;
    result.judged += each.judged;
  }
  for (const auto& [rule, message] : examination.allowed()) result.notes.insert("Allowed: " + rule);
  const std::string remarks = remarks_on(terms.fingerprint, examination.bundle());
  for (const std::string_view line : split(remarks, '\n')) {
    if (!line.empty()) result.notes.emplace(line);
  }
  if (examination.depends_on_layout()) {
    result.finding = no_verdict("its result depends on the driver's layout or order of work");
  } else if (result.finding.code == exit_code::faulty_shader && loaded.lacks_buffers) {
    result.finding = no_verdict("it may use a buffer that was not recorded");
  } else if (result.finding.code == exit_code::nothing_ran) {
    result.finding = no_verdict(result.finding.text);
  } else if (is_wrong && examination.has_harmful_race()) {
    result.finding = no_verdict("the driver's result differs, but the race that is allowed may be the cause");
  } else if (is_wrong && only_the_rest_differs(examination.bundle().dispatch, loaded.after)) {
    result.finding = no_verdict("bytes that the shader does not write changed, by the driver's fault or by other work");
  } else if (is_wrong) {
    const Verdict verdict = judge_ranges(examination.bundle().dispatch, loaded.after);
    result.finding = {exit_code::unexpected, fmt::format("THE DRIVER IS AT FAULT: mismatch\n{}\n{}", verdict.message,
                                                         leave_small_bundle(examination, terms, loaded.after))};
  }
  return result;
}

std::string DispatchJudge::leave_small_bundle(const Examination& examination, const Terms& terms,
                                              const Contents& after) const {
  const Target target{.slug = slug_of(journal_->device.identity.device_name), .capabilities = journal_->device};
  const CutDown small = cut_down(examination, journal_->device, terms, after);
  const Outcome outcome{.verdict = judge_ranges(small.bundle.dispatch, small.after),
                        .frames = frames_with(small.bundle.dispatch, small.after)};
  return small.account + leave_bundle(target, options_, {recording_}, small.bundle, outcome);
}

}  // namespace coopcheck
