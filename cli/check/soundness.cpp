#include "cli/check/soundness.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include "framework/judge/judge.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/model/errors.hpp"
#include "framework/shader/user_module.hpp"
#include "reference/driver/engine/violation.hpp"

namespace coopcheck {
namespace {

Finding diagnosis_of(const ReferenceRun& run, const Spirv& module) {
  const Verdict& verdict = run.verdict;
  std::string message = verdict.message;
  if (verdict.status == Status::unsupported) {
    const bool is_of_size = message.find("subgroup size") != std::string::npos;
    return {exit_code::nothing_ran, "UNSUPPORTED: " + message + (is_of_size ? "; see --subgroup-size" : "")};
  }
  RE2::Replace(&message, "^invalid use of Vulkan: ", "");
  // These say nothing of the shader, but only of the reference driver.
  constexpr auto own_troubles = std::to_array<std::string_view>(
      {"", driver::rule::not_implemented, "coopcheck-internal-error", "coopcheck-out-of-memory"});
  if (std::ranges::count(own_troubles, verdict.diagnosis) > 0) {
    const bool is_slow = verdict.kind == FailureKind::timeout;
    return {exit_code::broken, fmt::format("NO VERDICT: the reference driver cannot run the shader{}\n{}",
                                           is_slow ? " within --timeout; it may never end" : "", message)};
  }
  size_t word = 0;
  const std::string place = RE2::PartialMatch(message, R"(at word (\d+))", &word) ? source_line_at(module, word) : "";
  return {exit_code::faulty_shader, fmt::format("THE SHADER IS AT FAULT, with {}\n{}{}", run.in_words(),
                                                place.empty() ? "" : place + ": ", message)};
}

// The runs whose results a correct driver could give, but that the agreement would reject.
std::string dependences_of(const std::vector<ReferenceRun>& runs, const Dispatch& agreed) {
  std::string names;
  std::string example;
  for (const ReferenceRun& run : runs) {
    std::vector<Bytes> frames = framed_buffers(agreed);
    for (size_t i = 0; i < frames.size(); ++i) {
      std::ranges::copy(run.contents[i], &frames[i][agreed.buffers[i].range_in_frame()]);
    }
    const Verdict verdict = judge(agreed, frames);
    if (verdict.status == Status::pass) continue;
    names += "\n  " + run.in_words();
    if (example.empty()) example = verdict.message;
  }
  return names.empty() ? "" : fmt::format("It differs with:{}\nWith the first of these, {}", names, example);
}

std::optional<Finding> first_diagnosis(const std::vector<ReferenceRun>& runs, const Spirv& module) {
  const auto failed = std::ranges::find_if(runs, [](const auto& run) { return run.verdict.status != Status::pass; });
  return failed == runs.end() ? std::nullopt : std::optional(diagnosis_of(*failed, module));
}

}  // namespace

std::optional<Finding> objection_to(const Dispatch& dispatch, const std::vector<ReferenceRun>& runs,
                                    const Spirv& module) {
  if (std::optional<Finding> diagnosis = first_diagnosis(runs, module)) return diagnosis;
  const std::string how = dependences_of(runs, dispatch);
  if (how.empty()) return std::nullopt;
  return Finding{exit_code::faulty_shader,
                 "THE SHADER IS AT FAULT: its result depends on what the specification leaves open.\n" + how};
}

Finding remake_expected(Bundle& bundle, ReferenceDriver& reference, const std::optional<Tolerance>& tolerance) {
  const std::vector<ReferenceRun> runs = reference.runs_of(bundle);
  if (const std::optional<Finding> diagnosis = first_diagnosis(runs, bundle.spirv)) return *diagnosis;
  std::vector<Contents> rounded;
  for (const ReferenceRun& run : runs) {
    if (run.changes_rounding()) rounded.push_back(run.contents);
  }
  bundle.dispatch.inspect = nullptr;
  // The user's tolerance is for the driver. Whether the shader is sound does not depend on it.
  Agreement agreement = agreement_of(bundle.dispatch, runs.front().contents, rounded, std::nullopt);
  if (const std::optional<Finding> objection = objection_to(agreement.dispatch, runs, bundle.spirv)) return *objection;
  if (tolerance) agreement = agreement_of(bundle.dispatch, runs.front().contents, rounded, tolerance);
  try {
    require_sound(agreement.dispatch);
  } catch (const SuiteError&) {
    return {exit_code::broken, "NO VERDICT: with this data, a driver that wrote nothing, or only zeros, would pass"};
  }
  bundle.dispatch = std::move(agreement.dispatch);
  bundle.rule = agreement_rule;
  bundle.inspected = bundle.recorded = false;
  return {exit_code::success, fmt::format("{}", fmt::join(agreement.policy, "\n"))};
}

}  // namespace coopcheck
