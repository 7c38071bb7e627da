#include "cli/fuzz/fuzz.hpp"

#include <fmt/ranges.h>

#include <limits>

#include "cases/generated/contents.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/recipe.hpp"
#include "cli/fuzz/campaign.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/driver_log.hpp"
#include "framework/runner/runner.hpp"
#include "framework/shader/sources.hpp"
#include "reports/commands.hpp"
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
generator::RunOne as_found(const Runner::RunOne& run_one) {
  return [&](const Case& test) {
    const std::optional<Verdict> verdict = run_one(test);
    return verdict && verdict->status == Status::compiled ? Verdict{} : verdict;
  };
}

std::vector<generator::Cause> known_causes(const std::vector<std::string>& files) {
  std::vector<generator::Cause> causes;
  for (const std::string& file : files) {
    const std::vector<std::string> lines = read_list(file);
    bool has_any = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::optional<generator::Cause> cause = generator::cause_in(lines[i], fmt::format("{}:{}", file, i + 1));
      if (cause) add_distinct(causes, *cause);
      has_any = has_any || cause;
    }
    if (!has_any)
      fmt::print(stderr, "coopcheck: {} has no line that starts with `cause:`, so it excuses nothing\n", file);
  }
  return causes;
}

// One device's campaign.
class Fuzzer {
 public:
  Fuzzer(const Target& target, const RunOptions& options, const std::vector<generator::Cause>& known)
      : target_(&target),
        options_(&options),
        known_(&known),
        folder_(std::filesystem::path(options.out) / "fuzz" / target.slug) {}

  [[nodiscard]] int run(const FuzzOptions& fuzz) const {
    // Now, so that a folder that cannot be written costs no findings.
    std::string so_far = known_lines();
    write_file_atomically(folder_ / "findings.txt", so_far);
    std::filesystem::remove(folder_ / "driver.log");
    DriverLog log(folder_ / "driver.log");
    Runner runner(*target_, *options_);
    runner.log_to([&](std::string_view text) { log.add(text); });
    const auto run_workers = [&](const generator::Worker& worker, std::function<bool()> wants_to_stop) {
      runner.run_workers([&](const Runner::RunOne& run_one) { worker(as_found(run_one)); }, std::move(wants_to_stop));
    };
    const auto keep = [&](const Finding& finding) {
      fmt::print(stderr, "coopcheck: found {}\n", write_shader(finding).string());
      write_file_atomically(folder_ / "findings.txt", so_far += describe(finding) + "\n\n");
    };
    const Clock::time_point start = Clock::now();
    const generator::CampaignResult found = generator::explore(
        target_->capabilities, {.given = programs_named(fuzz.reduce),
                                .known = *known_,
                                .kinds = generator::kinds_named(fuzz.recipes),
                                .first_seed = fuzz.first_seed,
                                .count = fuzz.count.value_or(fuzz.seconds ? UINT64_MAX : 0),
                                .seconds = fuzz.seconds.value_or(std::numeric_limits<double>::infinity()),
                                .grace_seconds = fuzz.grace_seconds,
                                .workers = options_->jobs,
                                .run_workers = run_workers,
                                .elapsed_seconds = [&] { return seconds_since(start); },
                                .on_new_finding = keep});
    return conclude(found, runner.finish(), seconds_since(start));
  }

 private:
  [[nodiscard]] std::vector<generator::NamedProgram> programs_named(const std::vector<std::string>& names) const {
    std::vector<generator::NamedProgram> programs;
    for (const std::string& name : names) {
      const std::optional<generator::NamedProgram> found = generator::program_named(target_->capabilities, name);
      if (!found) throw UsageError(fmt::format("'{}' is no generated program of {}", name, target_->slug));
      programs.push_back(*found);
    }
    return programs;
  }

  [[nodiscard]] std::filesystem::path shader_path(const Case& test) const {
    return folder_ / (test.name.substr(test.name.rfind('/') + 1) + ".comp");
  }

  [[nodiscard]] std::string describe(const Finding& finding) const {
    const Case test = generator::case_of(target_->capabilities, finding.reduced);
    const Identity& identity = target_->capabilities.identity;
    const RunDevice device{.slug = target_->slug, .selector = target_->selector};
    const std::set<std::string_view> constructs = generator::contents_of(finding.reduced.program).constructs;
    std::string text = fmt::format(
        "{} on {}, {}\n{}  {}: {}\n  shader: {}\n  rerun: {}", finding.is_known ? "KNOWN" : headline(finding.verdict),
        printable_line(identity.device_name), printable_line(identity.driver_info),
        with_prefix("  | ", printable(finding.verdict.message)),
        finding.minimal ? "reduced to" : "time ran out; partly reduced to",
        constructs.empty() ? "plain moves" : fmt::to_string(fmt::join(constructs, ", ")), shader_path(test).string(),
        rerun_command(*options_, &device, {.name = test.name, .verdict = finding.verdict}));
    for (const generator::Cause& cause : finding.causes) text += "\n  " + line_of(cause);
    return text;
  }

  [[nodiscard]] std::filesystem::path write_shader(const Finding& finding) const {
    const Case test = generator::case_of(target_->capabilities, finding.reduced);
    const std::string shader = generator::standalone_shader(target_->capabilities, finding.reduced.program,
                                                            shader_source(test.pipeline->shader).value_or(""));
    write_file_atomically(shader_path(test), shader + "\n" + with_prefix("// ", describe(finding)));
    return shader_path(test);
  }

  // So that the new file can take the place of the old.
  [[nodiscard]] std::string known_lines() const {
    std::string text;
    for (const generator::Cause& cause : *known_) text += "  " + line_of(cause) + "\n";
    return text.empty() ? "" : "Given as known\n" + text + "\n";
  }

  [[nodiscard]] int conclude(const generator::CampaignResult& found, const std::optional<Verdict>& unattributed,
                             double seconds) const {
    int code = found.programs == 0 ? exit_code::nothing_ran : exit_code::success;
    std::string report = known_lines();
    size_t failed = 0;
    for (const Finding& finding : found.findings) {
      const size_t programs = finding.reduced_from.size() + finding.alike.size();
      const std::string text = fmt::format("{}\n  seen in: {}\n", describe(finding), counted(programs, "program"));
      fmt::print("{}\n", text);
      report += text;
      for (const std::string& name : finding.reduced_from) report += fmt::format("  reduced from: {}\n", name);
      for (const std::string& name : finding.alike) report += fmt::format("  alike, not reduced: {}\n", name);
      report += "\n";
      failed += programs;
      if (!finding.is_known) code = worse_exit_code(code, exit_code_for(finding.verdict));
    }
    if (unattributed) {
      const std::string text =
          fmt::format("{}\n{}\n", headline(*unattributed), with_prefix("  | ", printable(unattributed->message)));
      fmt::print("{}", text);
      report += text;
      code = worse_exit_code(code, exit_code_for(*unattributed));
    }
    const std::string summary = fmt::format(
        "{}: {} programs in {:.1f} s, {} failed, {} findings{}; go on with --seed {}\n", target_->slug, found.programs,
        seconds, failed, found.findings.size() + (unattributed ? 1 : 0),
        known_->empty() ? "" : fmt::format(" ({} known)", std::ranges::count_if(found.findings, &Finding::is_known)),
        found.next_seed);
    write_file_atomically(folder_ / "findings.txt", report + summary);
    fmt::print("{}", summary);
    return code;
  }

  const Target* target_;
  const RunOptions* options_;
  const std::vector<generator::Cause>* known_;
  std::filesystem::path folder_;
};

int fuzz_device(const Target& target, const RunOptions& options, const FuzzOptions& fuzz,
                const std::vector<generator::Cause>& known) {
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
  return Fuzzer(target, options, known).run(fuzz);
}

}  // namespace

int fuzz_command(RunOptions options, const FuzzOptions& fuzz) {
  if (!fuzz.seconds && !fuzz.count && fuzz.reduce.empty())
    throw UsageError("fuzz needs --seconds, --count or --reduce");
  generator::kinds_named(fuzz.recipes);  // Refuses a wrong name before any driver starts.
  // Its time bounds a campaign, and reducing a crash takes many.
  options.max_losses = 0;
  os::catch_interruptions();
  // Its few threads to an agent keep a GPU's cores busier, and a crash has fewer suspects.
  options.tier = Tier::full;
  const std::vector<generator::Cause> known = known_causes(fuzz.known);
  const std::vector<Target> targets = chosen_targets(options);
  const bool has_own_jobs = options.jobs != 0;
  choose_jobs(options, targets);
  // A job that waits for the GPU leaves its core to another.
  if (!has_own_jobs && targets.front().capabilities.identity.nature() == "hardware") options.jobs += options.jobs / 4;
  int code = exit_code::nothing_ran;
  for (const Target& target : targets) {
    if (os::interruption() == 0) code = worse_exit_code(code, fuzz_device(target, options, fuzz, known));
  }
  return os::interruption() != 0 ? exit_code::signal_base + os::interruption() : code;
}

}  // namespace coopcheck
