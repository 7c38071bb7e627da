#include "cli/fuzz_command.hpp"

#include <fmt/ranges.h>

#include <limits>

#include "cases/generated/campaign.hpp"
#include "cases/generated/generate.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/runner.hpp"
#include "framework/shader/sources.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {
namespace {

using generator::Finding;

std::string with_prefix(std::string_view prefix, std::string_view lines) {
  std::string text(prefix);
  for (const char letter : lines) text.append(1, letter).append(letter == '\n' ? prefix : "");
  return text + "\n";
}

std::string headline(const Verdict& verdict) {
  return verdict.status == Status::fail ? fmt::format("FAIL ({})", name_of(verdict.kind)) : "ERROR";
}

int exit_code_for(const Verdict& verdict) {
  return verdict.status == Status::fail ? exit_code::unexpected : exit_code::broken;
}

// A campaign asks only whether a program failed.
Verdict as_found(const Verdict& verdict) { return verdict.status == Status::compiled ? Verdict{} : verdict; }

void run_cases(Runner& runner, std::span<const Case> cases, const generator::Hear& hear,
               const generator::WantsToStop& wants_to_stop) {
  std::vector<Batch> batches;
  for (const Case& each : cases) batches.push_back({&each});
  runner.run(batches,
             {[&](const Case& test, const Outcome& outcome) { return hear(&test, as_found(outcome.verdict)), true; },
              wants_to_stop});
}

std::optional<Verdict> run_case(Runner& runner, const Case& test, const generator::WantsToStop& wants_to_stop) {
  std::optional<Verdict> verdict;
  runner.run_one(test, {[&](const Case&, const Outcome& outcome) { return verdict = as_found(outcome.verdict), true; },
                        wants_to_stop});
  return verdict;
}

// One device's campaign.
class Fuzzer {
 public:
  Fuzzer(const Target& target, const RunOptions& options)
      : target_(&target), options_(&options), folder_(std::filesystem::path(options.out) / "fuzz" / target.slug) {}

  [[nodiscard]] int run(const FuzzOptions& fuzz) const {
    // Now, so that a folder that cannot be written costs no findings.
    write_file_atomically(folder_ / "findings.txt", "");
    Runner runner(*target_, *options_);
    const Clock::time_point start = Clock::now();
    generator::CampaignResult campaign_result = generator::explore(
        target_->capabilities, {.given = specimens_named(fuzz.reduce),
                                .first_seed = fuzz.first_seed,
                                .count = fuzz.count.value_or(fuzz.seconds ? UINT64_MAX : 0),
                                .seconds = fuzz.seconds.value_or(std::numeric_limits<double>::infinity()),
                                .grace_seconds = fuzz.grace_seconds,
                                .round = 32 * size_t{options_->jobs},
                                .run_many = [&](auto&&... arguments) { run_cases(runner, arguments...); },
                                .run_one = [&](auto&&... arguments) { return run_case(runner, arguments...); },
                                .elapsed_seconds = [&] { return seconds_since(start); },
                                .interrupted = [] { return os::interruption() != 0; },
                                .on_new_finding = [&](const Finding& finding) { announce(finding); }});
    if (const std::optional<Verdict> verdict = runner.finish()) campaign_result.unattributed.push_back(*verdict);
    return conclude(campaign_result, seconds_since(start));
  }

 private:
  [[nodiscard]] std::vector<generator::Specimen> specimens_named(const std::vector<std::string>& names) const {
    std::vector<generator::Specimen> specimens;
    for (const std::string& name : names) {
      const std::optional<generator::Specimen> found = generator::specimen_named(target_->capabilities, name);
      if (!found) throw UsageError(fmt::format("'{}' is no generated program of {}", name, target_->slug));
      specimens.push_back(*found);
    }
    return specimens;
  }

  [[nodiscard]] std::filesystem::path shader_path(const Case& test) const {
    return folder_ / (test.name.substr(test.name.rfind('/') + 1) + ".comp");
  }

  [[nodiscard]] std::string describe(const Finding& finding) const {
    const Case test = generator::case_of(target_->capabilities, finding.reduced);
    const Identity& identity = target_->capabilities.identity;
    const RunDevice device{.slug = target_->slug, .selector = target_->selector};
    const std::string constructs = fmt::format("{}", fmt::join(finding.constructs, ", "));
    return fmt::format("{} on {}, {}\n{}  {}: {}\n  shader: {}\n  rerun: {}", headline(finding.verdict),
                       identity.device_name, identity.driver_info, with_prefix("  ", finding.verdict.message),
                       finding.minimal ? "reduced to" : "time ran out; partly reduced to",
                       constructs.empty() ? "plain moves" : constructs, shader_path(test).string(),
                       rerun_command(*options_, &device, {.name = test.name, .verdict = finding.verdict}));
  }

  void announce(const Finding& finding) const {
    const Case test = generator::case_of(target_->capabilities, finding.reduced);
    const std::string shader = generator::standalone_shader(target_->capabilities, finding.reduced.program,
                                                            shader_source(test.pipeline->shader).value_or(""));
    const std::string description = describe(finding);
    write_file_atomically(shader_path(test), shader + "\n" + with_prefix("// ", description));
    fmt::print("{}\n\n", description);
    std::fflush(stdout);
  }

  [[nodiscard]] int conclude(const generator::CampaignResult& campaign_result, double seconds) const {
    int code = campaign_result.programs == 0 ? exit_code::nothing_ran : exit_code::success;
    std::string report;
    size_t failed = 0;
    for (const Finding& finding : campaign_result.findings) {
      report += describe(finding) + "\n";
      for (const std::string& name : finding.reduced_from) report += fmt::format("  reduced from: {}\n", name);
      for (const std::string& name : finding.alike) report += fmt::format("  alike, not reduced: {}\n", name);
      report += "\n";
      failed += finding.reduced_from.size() + finding.alike.size();
      code = std::max(code, exit_code_for(finding.verdict));
    }
    for (const Verdict& verdict : campaign_result.unattributed) {
      const std::string text = fmt::format("{}\n{}\n", headline(verdict), with_prefix("  ", verdict.message));
      fmt::print("{}", text);
      report += text;
      code = std::max(code, exit_code_for(verdict));
    }
    const std::string summary =
        fmt::format("{}: {} programs in {:.1f} s, {} failed, {} findings; go on with --seed {}\n", target_->slug,
                    campaign_result.programs, seconds, failed,
                    campaign_result.findings.size() + campaign_result.unattributed.size(), campaign_result.next_seed);
    write_file_atomically(folder_ / "findings.txt", report + summary);
    fmt::print("{}", summary);
    return code;
  }

  const Target* target_;
  const RunOptions* options_;
  std::filesystem::path folder_;
};

int fuzz_device(const Target& target, const RunOptions& options, const FuzzOptions& fuzz) {
  if (const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure) {
    fmt::print("{} while listing {}\n{}", headline(*failed), target.slug, with_prefix("  ", failed->message));
    return exit_code_for(*failed);
  }
  const Family* const family = family_named(generator::family_name);
  if (family == nullptr) throw UsageError("this program was built without generated cases");
  if (const std::string lacks = family->cases(target.capabilities).front().unsupported; !lacks.empty()) {
    fmt::print("{}: {}\n", target.slug, lacks);
    return exit_code::nothing_ran;
  }
  return Fuzzer(target, options).run(fuzz);
}

}  // namespace

int fuzz_command(RunOptions options, const FuzzOptions& fuzz) {
  if (!fuzz.seconds && !fuzz.count && fuzz.reduce.empty())
    throw UsageError("fuzz needs --seconds, --count or --reduce");
  // Its time bounds a campaign, and reducing a crash takes many.
  options.max_losses = 0;
  os::catch_interruptions();
  std::optional<int> worst;
  const std::vector<Target> targets = chosen_targets(options);
  choose_jobs(options, targets);
  for (const Target& target : targets) {
    if (os::interruption() != 0) break;
    const int code = fuzz_device(target, options, fuzz);
    if (code != exit_code::nothing_ran) worst = std::max(code, worst.value_or(code));
  }
  return os::interruption() != 0 ? exit_code::signal_base + os::interruption() : worst.value_or(exit_code::nothing_ran);
}

}  // namespace coopcheck
