#include "cli/check/check.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include "cli/check/checker.hpp"
#include "cli/check/user_bundle.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/testable.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/bundler.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

// Words what a driver does with a bundle, and leaves a bundle of each failure.
class Reporter {
 public:
  Reporter(const Target& target, const RunOptions& options, const Terms& terms, std::vector<std::string> allowed,
           Paths inputs)
      : target_(&target),
        options_(&options),
        allowed_(std::move(allowed)),
        inputs_(std::move(inputs)),
        checker_(target, options, terms) {}

  Finding check(Bundle bundle, bool is_last) {
    for (const std::string& rule : allowed_) add_distinct(bundle.allowed, rule);
    if (options_->compile_only)
      return finding_of(bundle, checker_.compile(bundle), "The driver compiles the shader. Nothing was dispatched.");
    Attempt attempt = checker_.attempt(std::move(bundle));
    if (attempt.objection.code == exit_code::nothing_ran) return attempt.objection;
    if (attempt.objection.code != exit_code::success) return with_compilation(attempt);
    const std::optional<Verdict> loss = is_last ? checker_.finish() : std::nullopt;
    if (loss && attempt.outcome.verdict.status == Status::pass) attempt.outcome.verdict = *loss;
    Finding finding =
        finding_of(attempt.bundle, attempt.outcome,
                   attempt.is_sound_throughout ? "The shader is sound, and the driver agrees." : "The driver agrees.");
    finding.text += "\n" + attempt.account;
    return finding;
  }

  // Up to the first dispatch that the driver gets wrong.
  Finding check(const Series& series) {
    std::map<int, size_t> counts;
    int code = exit_code::nothing_ran;
    for (const auto& step : series.steps) {
      auto [label, bundle] = step();
      const Finding finding = check(std::move(bundle), false);
      if (os::interruption() != 0) break;
      const std::string text = fmt::format("{}:\n{}", label, finding.text);
      if (finding.code == exit_code::unexpected) return {finding.code, text};
      if (finding.code != exit_code::success) print_indented(text);
      code = worse_exit_code(code, finding.code);
      ++counts[finding.code];
    }
    if (const std::optional<Verdict> loss = checker_.finish())
      return {exit_code::unexpected, "THE DRIVER IS AT FAULT: " + loss->message};
    return {code, fmt::format("The driver agrees on {} of {} dispatches. The shader is at fault in {}, {} have no "
                              "verdict, and {} are unsupported.",
                              counts[exit_code::success], series.steps.size(), counts[exit_code::faulty_shader],
                              counts[exit_code::broken], counts[exit_code::nothing_ran])};
  }

 private:
  // Whatever a valid module does when it runs, a driver must compile it.
  [[nodiscard]] Finding with_compilation(const Attempt& attempt) const {
    const Outcome outcome = attempt.may_be_compiled ? checker_.compile(attempt.bundle) : Outcome{};
    if (outcome.verdict.status != Status::fail) return attempt.objection;
    Finding finding = finding_of(attempt.bundle, outcome, "");
    finding.text += "\nThat happened as the pipeline was created. Besides:\n" + attempt.objection.text;
    return finding;
  }

  [[nodiscard]] Finding finding_of(const Bundle& bundle, const Outcome& outcome, const char* agreement) const {
    const Verdict& verdict = outcome.verdict;
    if (verdict.status == Status::disputed) return no_verdict("the specification is unclear here\n" + verdict.message);
    if (verdict.status == Status::pass || verdict.status == Status::compiled) return {exit_code::success, agreement};
    if (verdict.status == Status::unsupported) return {exit_code::nothing_ran, "UNSUPPORTED: " + verdict.message};
    if (verdict.status != Status::fail || verdict.kind == FailureKind::out_of_memory) {
      return no_verdict(verdict.message);
    }
    return {exit_code::unexpected,
            fmt::format("THE DRIVER IS AT FAULT: {}\n{}\n{}", name_of(verdict.kind), verdict.message,
                        leave_bundle(*target_, *options_, inputs_, bundle, outcome))};
  }

  const Target* target_;
  const RunOptions* options_;
  std::vector<std::string> allowed_;
  Paths inputs_;
  Checker checker_;
};

int on_each_device(RunOptions options, const CheckOptions& check, std::vector<std::string> allowed,
                   const std::function<Finding(Reporter&, const Capabilities&)>& work) {
  os::catch_interruptions();
  options.jobs = 1;
  const Terms terms{.timeout_seconds = options.timeout_seconds,
                    .tolerance = tolerance_from(check.tolerance),
                    .jobs = os::usable_cores()};
  for (const std::string& rule : rules_named(check.allowed)) add_distinct(allowed, rule);
  allow_on_reference_driver(options, allowed);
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
    Reporter reporter(target, options, terms, allowed, inputs);
    return work(reporter, target.capabilities);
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

}  // namespace

void print_indented(const std::string& lines) {
  const std::string text = printable(lines);
  for (const std::string_view line : split(text, '\n')) fmt::print("  {}\n", line);
  std::fflush(stdout);
}

std::vector<std::string> rules_named(const std::vector<std::string>& names) {
  std::vector<std::string> rules;
  for (const std::string& name : names) {
    const auto found = std::ranges::find_if(allowable_rules(), [&](std::string_view rule) {
      return rule == name || rule == "coopcheck-" + name ||
             (name.size() == 5 && rule.starts_with("VUID") && rule.ends_with(name));
    });
    if (found == allowable_rules().end()) {
      throw UsageError(fmt::format("--allow {}: only these rules can be broken with no risk to a device:\n  {}",
                                   printable_line(name), fmt::join(allowable_rules(), "\n  ")));
    }
    rules.emplace_back(*found);
  }
  return rules;
}

std::string leave_bundle(const Target& target, const RunOptions& options, const Paths& inputs, const Bundle& bundle,
                         const Outcome& outcome) {
  try {
    for (fs::path place = fs::path(options.out) / bundle_path(target.slug, bundle.name);; place += "_") {
      if (const std::unique_ptr<OutputFolder> out = emptied_folder(place, "check", inputs)) {
        BundleWriter(target, options).write(*out, "", bundle, outcome);
        return "bundle: " + place.string();
      }
    }
  } catch (const std::runtime_error& problem) {
    return fmt::format("no bundle: {}", problem.what());
  }
}

void require_no_data(const CheckOptions& check) {
  if (check != CheckOptions{.path = check.path, .tolerance = check.tolerance, .allowed = check.allowed})
    throw UsageError("a bundle or a recording has its own pipelines and data, so it takes no options for them");
}

int check_series(RunOptions options, const CheckOptions& check, const Series& series) {
  play_own_device(options, series.device_folder);
  return on_each_device(options, check, {},
                        [&](Reporter& reporter, const Capabilities&) { return reporter.check(series); });
}

int check_command(RunOptions options, const CheckOptions& check) {
  const bool is_folder = fs::is_directory(check.path);
  if (is_folder) require_no_data(check);
  Bundle bundle;
  try {
    bundle = is_folder ? read_bundle(check.path) : user_bundle(check, options.seed, !options.compile_only);
  } catch (const SuiteError& problem) {
    fmt::print("THE SHADER IS AT FAULT: {}\n", printable(problem.what()));
    return exit_code::faulty_shader;
  }
  if (is_folder && take_edits(bundle, check.path))
    fmt::print("The bundle's shader was edited, and is checked as it now stands.\n");
  if (is_folder) play_own_device(options, check.path);
  return on_each_device(options, check, bundle.allowed, [&](Reporter& reporter, const Capabilities& device) {
    return reporter.check(is_folder ? bundle : fitted(bundle, device), true);
  });
}

}  // namespace coopcheck
