#include "cli/check/check.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "cli/check/reference_runs.hpp"
#include "cli/check/user_bundle.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/judge/judge.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/bundler.hpp"
#include "framework/shader/user_module.hpp"
#include "reference/driver/engine/violation.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view rule = "coopcheck's policy: a sound shader's results agree with the reference driver's";

struct Finding {
  int code = exit_code::success;
  std::string text;
};

// A user's pipeline asks for whatever the device needs in order to run it.
Bundle fitted(Bundle bundle, const Capabilities& device) {
  const Limits& limits = device.limits;
  bundle.subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size};
  for (const Feature feature : {Feature::nv2_workgroup_scope, Feature::nv2_flexible_dimensions}) {
    const bool fits = replayed_case(bundle, device).unsupported.empty();
    if (!fits && device.has(feature)) bundle.pipeline.features.add(feature);
  }
  return bundle;
}

Finding diagnosis_of(const ReferenceRun& run, const Spirv& module) {
  std::string message = run.verdict.message;
  const bool is_diagnosis = RE2::Replace(&message, "^invalid use of Vulkan: ", "");
  if (!is_diagnosis || message.starts_with(driver::rule::not_implemented)) {
    const bool is_slow = run.verdict.kind == FailureKind::timeout;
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

Finding on_real_driver(const Bundle& bundle, const Target& target, const RunOptions& options) {
  const Case test = replayed_case(bundle, target.capabilities);
  const Outcome outcome = run_module(target, options, test, bundle.spirv);
  const Verdict& verdict = outcome.verdict;
  if (verdict.status == Status::pass) return {exit_code::success, "The shader is sound, and the driver agrees."};
  if (verdict.status != Status::fail || verdict.kind == FailureKind::out_of_memory) {
    return {exit_code::broken, "NO VERDICT: " + verdict.message};
  }
  const std::filesystem::path folder = std::filesystem::path(options.out) / bundle_path(target.slug, test.name);
  write_case_bundle(folder, target, test, rule, options, outcome);
  return {exit_code::unexpected, fmt::format("THE DRIVER IS AT FAULT: {}\n{}\nbundle: {}", name_of(verdict.kind),
                                             verdict.message, folder.string())};
}

// The real driver gets only a shader that the reference driver has found no fault in.
Finding check_on(Bundle bundle, const Target& target, const RunOptions& options,
                 const std::optional<Tolerance>& tolerance) {
  if (const std::string misfit = replayed_case(bundle, target.capabilities).unsupported; !misfit.empty()) {
    const bool is_of_size = misfit.find("subgroup size") != std::string::npos;
    return {exit_code::nothing_ran, "UNSUPPORTED: " + misfit + (is_of_size ? "; see --subgroup-size" : "")};
  }
  const std::vector<ReferenceRun> runs = reference_runs(bundle, target.capabilities, options);
  std::vector<Contents> rounded;
  for (const ReferenceRun& run : runs) {
    if (run.verdict.status != Status::pass) return diagnosis_of(run, bundle.spirv);
    if (run.changes_rounding()) rounded.push_back(run.contents);
  }
  // The user's tolerance is for the driver. Whether the shader is sound does not depend on it.
  Agreement agreement = agreement_of(bundle.dispatch, runs.front().contents, rounded, std::nullopt);
  if (const std::string how = dependences_of(runs, agreement.dispatch); !how.empty()) {
    return {exit_code::faulty_shader,
            "THE SHADER IS AT FAULT: its result depends on what the specification leaves open.\n" + how};
  }
  if (tolerance) agreement = agreement_of(bundle.dispatch, runs.front().contents, rounded, tolerance);
  try {
    require_sound(agreement.dispatch);
  } catch (const SuiteError&) {
    return {exit_code::broken, "NO VERDICT: with this data, a driver that wrote nothing, or only zeros, would pass"};
  }
  bundle.dispatch = agreement.dispatch;
  Finding finding = on_real_driver(bundle, target, options);
  for (const std::string& line : agreement.policy) finding.text += "\n" + line;
  return finding;
}

// Any verdict counts for more than a device that cannot run the shader, and a fault for more than a pass.
int worse(int one, int other) {
  return one == exit_code::nothing_ran ? other : (other == exit_code::nothing_ran ? one : std::max(one, other));
}

Bundle bundle_to_check(const CheckOptions& check) {
  const CheckOptions bare{.path = check.path, .tolerance = check.tolerance};
  if (check != bare) throw UsageError("a bundle has its own pipeline and data, so it takes no options for them");
  Bundle bundle = read_bundle(check.path);
  bundle.inspected = false;
  return bundle;
}

}  // namespace

int check_command(RunOptions options, const CheckOptions& check) {
  os::catch_interruptions();
  options.jobs = 1;
  const std::optional<Tolerance> tolerance = tolerance_from(check.tolerance);
  const bool is_bundle = std::filesystem::is_directory(check.path);
  Bundle bundle;
  try {
    bundle = is_bundle ? bundle_to_check(check) : user_bundle(check, options.seed);
  } catch (const SuiteError& problem) {
    fmt::print("THE SHADER IS AT FAULT: {}\n", printable(problem.what()));
    return exit_code::faulty_shader;
  }
  int code = exit_code::nothing_ran;
  for (const Target& target : chosen_targets(options)) {
    const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure;
    const Finding finding =
        failed ? Finding{exit_code::unexpected, "THE DRIVER IS AT FAULT: " + failed->message}
               : check_on(is_bundle ? bundle : fitted(bundle, target.capabilities), target, options, tolerance);
    if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
    fmt::print("{} on {} ({}):\n", printable_line(check.path), target.slug, target.capabilities.identity.nature());
    const std::string text = printable(finding.text);
    for (const std::string_view line : split(text, '\n')) fmt::print("  {}\n", line);
    code = worse(code, finding.code);
  }
  return code;
}

}  // namespace coopcheck
