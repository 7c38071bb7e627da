#include "cli/check/check.hpp"

#include <fmt/format.h>

#include "cli/check/soundness.hpp"
#include "cli/check/user_bundle.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/testable.hpp"
#include "framework/runner/bundler.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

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

void print_indented(const std::string& lines) {
  const std::string text = printable(lines);
  for (const std::string_view line : split(text, '\n')) fmt::print("  {}\n", line);
  std::fflush(stdout);
}

// The real driver gets only a shader that the reference driver has found no fault in.
class Checker {
 public:
  Checker(const Target& target, const RunOptions& options, std::optional<Tolerance> tolerance, Paths inputs)
      : target_(&target),
        inputs_(std::move(inputs)),
        options_(&options),
        tolerance_(tolerance),
        reference_(target.capabilities, options.timeout_seconds),
        driver_(target, options) {}

  Finding check(Bundle bundle, bool is_last) {
    Finding policy = remake_expected(bundle, reference_, tolerance_);
    if (policy.code != exit_code::success) return policy;
    Outcome outcome = driver_.run({bundle, target_->capabilities});
    const std::optional<Verdict> loss = is_last ? driver_.finish() : std::nullopt;
    if (loss && outcome.verdict.status == Status::pass) outcome.verdict = *loss;
    Finding finding = finding_of(std::move(bundle), outcome);
    if (!policy.text.empty()) finding.text += "\n" + policy.text;
    return finding;
  }

  // Up to the first dispatch that the driver gets wrong.
  Finding check_recording(const std::vector<fs::path>& folders) {
    std::map<int, size_t> counts;
    int code = exit_code::nothing_ran;
    for (const fs::path& folder : folders) {
      const Bundle bundle = read_bundle(folder);
      const Finding finding = check(bundle, false);
      if (os::interruption() != 0) break;
      const std::string text = fmt::format("{}, {}:\n{}", folder.string(), bundle.message, finding.text);
      if (finding.code == exit_code::unexpected) return {finding.code, text};
      if (finding.code != exit_code::success) print_indented(text);
      code = worse_exit_code(code, finding.code);
      ++counts[finding.code];
    }
    if (const std::optional<Verdict> loss = driver_.finish())
      return {exit_code::unexpected, "THE DRIVER IS AT FAULT: " + loss->message};
    return {code, fmt::format("The driver agrees on {} of {} dispatches. The shader is at fault in {}, {} have no "
                              "verdict, and {} are unsupported.",
                              counts[exit_code::success], folders.size(), counts[exit_code::faulty_shader],
                              counts[exit_code::broken], counts[exit_code::nothing_ran])};
  }

 private:
  [[nodiscard]] Finding finding_of(Bundle bundle, const Outcome& outcome) const {
    const Verdict& verdict = outcome.verdict;
    if (verdict.status == Status::disputed)
      return {exit_code::broken, "NO VERDICT: the specification is unclear here\n" + verdict.message};
    if (verdict.status == Status::pass) return {exit_code::success, "The shader is sound, and the driver agrees."};
    if (verdict.status != Status::fail || verdict.kind == FailureKind::out_of_memory) {
      return {exit_code::broken, "NO VERDICT: " + verdict.message};
    }
    return {exit_code::unexpected, fmt::format("THE DRIVER IS AT FAULT: {}\n{}\n{}", name_of(verdict.kind),
                                               verdict.message, leave_bundle(bundle, outcome))};
  }

  // In a folder of its own, so that `run` and `check` can share an --out. Says where, or why there is none.
  [[nodiscard]] std::string leave_bundle(const Bundle& bundle, const Outcome& outcome) const {
    try {
      for (fs::path place = fs::path(options_->out) / bundle_path(target_->slug, bundle.name);; place += "_") {
        if (const std::unique_ptr<OutputFolder> out = emptied_folder(place, "check", inputs_)) {
          BundleWriter(*target_, *options_).write(*out, "", bundle, outcome);
          return "bundle: " + place.string();
        }
      }
    } catch (const std::runtime_error& problem) {
      return fmt::format("no bundle: {}", problem.what());
    }
  }

  const Target* target_;
  Paths inputs_;
  const RunOptions* options_;
  std::optional<Tolerance> tolerance_;
  ReferenceDriver reference_;
  BundleRunner driver_;
};

// In the order of their dispatches.
std::vector<fs::path> recorded_bundles(const fs::path& recording) {
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(recording)) {
    if (entry.is_directory() && is_bundle(entry.path())) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  if (const fs::path left_out = recording / left_out_file; fs::exists(left_out)) {
    fmt::print("The recording is not whole: {} says what it lacks.\n", printable_line(left_out.string()));
  }
  if (folders.empty()) throw UsageError(recording.string() + " is no bundle, and holds no recorded dispatch");
  return folders;
}

}  // namespace

int check_command(RunOptions options, const CheckOptions& check) {
  os::catch_interruptions();
  options.jobs = 1;
  const std::optional<Tolerance> tolerance = tolerance_from(check.tolerance);
  const bool is_folder = fs::is_directory(check.path);
  if (is_folder && check != CheckOptions{.path = check.path, .tolerance = check.tolerance}) {
    throw UsageError("a bundle has its own pipeline and data, so it takes no options for them");
  }
  const bool is_recording = is_folder && !is_bundle(check.path);
  const std::vector<fs::path> recording = is_recording ? recorded_bundles(check.path) : std::vector<fs::path>{};
  Bundle bundle;
  try {
    if (!is_recording) bundle = is_folder ? read_bundle(check.path) : user_bundle(check, options.seed);
  } catch (const SuiteError& problem) {
    fmt::print("THE SHADER IS AT FAULT: {}\n", printable(problem.what()));
    return exit_code::faulty_shader;
  }
  if (is_folder) play_own_device(options, is_recording ? recording.front() : fs::path(check.path));
  Paths inputs = inputs_of(options);
  inputs.emplace_back(check.path);
  for (const std::string& data : check.buffers) inputs.emplace_back(data.substr(data.find('@') + 1));
  const auto check_on = [&](const Target& target) -> Finding {
    if (const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure) {
      return {exit_code::unexpected, "THE DRIVER IS AT FAULT: " + failed->message};
    }
    if (target.capabilities.identity.api_version < vulkan_1_3) {
      return {exit_code::nothing_ran, "UNSUPPORTED: the device lacks Vulkan 1.3"};
    }
    Checker checker(target, options, tolerance, inputs);
    if (is_recording) return checker.check_recording(recording);
    return checker.check(is_folder ? bundle : fitted(bundle, target.capabilities), true);
  };
  int code = exit_code::nothing_ran;
  for (const Target& target : chosen_targets(options)) {
    fmt::print("{} on {} ({}):\n", printable_line(check.path), target.slug, target.capabilities.identity.nature());
    const Finding finding = check_on(target);
    if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
    print_indented(finding.text);
    code = worse_exit_code(code, finding.code);
  }
  return code;
}

}  // namespace coopcheck
