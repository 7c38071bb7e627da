#include "cli/fuzz/fuzz.hpp"

#include <fmt/format.h>

#include <limits>

#include "cases/generated/recipe.hpp"
#include "cli/fuzz/findings.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/driver_log.hpp"
#include "framework/runner/runner.hpp"

namespace coopcheck {
namespace {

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

std::vector<generator::NamedProgram> programs_named(const Target& target, const std::vector<std::string>& names) {
  std::vector<generator::NamedProgram> programs;
  for (const std::string& name : names) {
    const std::optional<generator::NamedProgram> found = generator::program_named(target.capabilities, name);
    if (!found) throw UsageError(fmt::format("'{}' is no generated program of {}", name, target.slug));
    programs.push_back(*found);
  }
  return programs;
}

// Says why, and gives the exit code, if the device can run no program.
std::optional<int> obstacle_of(const Target& target) {
  if (const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure) {
    fmt::print("{}", failure_text(*failed, "while listing " + target.slug));
    return exit_code_for(*failed);
  }
  const Family* const family = family_named(generator::family_name);
  if (family == nullptr) throw UsageError("this program was built without generated cases");
  const std::string lacks = family->cases(target.capabilities).front().unsupported;
  if (lacks.empty()) return std::nullopt;
  fmt::print("{}: {}\n", target.slug, printable_line(lacks));
  return exit_code::nothing_ran;
}

int fuzz_device(const Target& target, const RunOptions& options, generator::Campaign campaign, const Paths& inputs) {
  const OutputFolder out(std::filesystem::path(options.out) / "fuzz" / target.slug, "fuzz", inputs);
  FindingsFolder findings(out, target, options, campaign.known);
  out.remove("driver.log");
  DriverLog log(out, "driver.log");
  Runner runner(target, options);
  runner.log_to([&](std::string_view text) { log.add(text); });
  campaign.run_workers = [&](const generator::Worker& worker, std::function<bool()> wants_to_stop) {
    runner.run_workers([&](const Runner::RunOne& run_one) { worker(as_found(run_one)); }, std::move(wants_to_stop));
  };
  campaign.elapsed_seconds = [start = Clock::now()] { return seconds_since(start); };
  campaign.on_new_finding = [&](const generator::Finding& finding) { findings.add(finding); };
  const generator::CampaignResult found = generator::explore(target.capabilities, campaign);
  const std::optional<Verdict> unattributed = runner.finish();

  int code = found.programs == found.disputed ? exit_code::nothing_ran : exit_code::success;
  size_t failed = 0;
  for (const generator::Finding& finding : found.findings) {
    failed += finding.seen_in();
    if (!finding.is_known) code = worse_exit_code(code, exit_code_for(finding.verdict));
  }
  if (unattributed) code = worse_exit_code(code, exit_code_for(*unattributed));
  std::string ending = unattributed ? failure_text(*unattributed, "of no one program") + "\n" : "";
  if (found.excuses_refused) ending += "Too little passed to tell a known fault from a driver that fails everything.\n";
  const auto known = std::ranges::count_if(found.findings, &generator::Finding::is_known);
  ending += fmt::format("{}: {} programs in {:.1f} s, {} failed{}, {} findings{}; go on with --seed {}\n", target.slug,
                        found.programs, campaign.elapsed_seconds(), failed,
                        found.disputed == 0 ? "" : fmt::format(", {} disputed", found.disputed),
                        found.findings.size() + (unattributed ? 1 : 0),
                        campaign.known.empty() ? "" : fmt::format(" ({} known)", known), found.next_seed);
  findings.finish(found.findings, ending);
  return code;
}

}  // namespace

int fuzz_command(RunOptions options, const FuzzOptions& fuzz) {
  if (!fuzz.seconds && !fuzz.count && fuzz.reduce.empty())
    throw UsageError("fuzz needs --seconds, --count or --reduce");
  // Its time bounds a campaign, and reducing a crash takes many.
  options.max_losses = 0;
  os::catch_interruptions();
  // Its few threads to an agent keep a GPU's cores busier, and a crash has fewer suspects.
  options.tier = Tier::full;
  generator::Campaign campaign{.known = known_causes(fuzz.known),
                               .kinds = generator::kinds_named(fuzz.recipes),
                               .first_seed = fuzz.first_seed,
                               .count = fuzz.count.value_or(fuzz.seconds ? UINT64_MAX : 0),
                               .seconds = fuzz.seconds.value_or(std::numeric_limits<double>::infinity()),
                               .grace_seconds = fuzz.grace_seconds};
  const std::vector<Target> targets = chosen_targets(options);
  const bool has_own_jobs = options.jobs != 0;
  choose_jobs(options, targets);
  // A job that waits for the GPU leaves its core to another.
  if (!has_own_jobs && targets.front().capabilities.identity.nature() == "hardware") options.jobs += options.jobs / 4;
  campaign.workers = options.jobs;

  // A wrong name is refused before anything is written.
  int code = exit_code::nothing_ran;
  std::vector<std::pair<const Target*, generator::Campaign>> plans;
  for (const Target& target : targets) {
    if (const std::optional<int> obstacle = obstacle_of(target)) {
      code = worse_exit_code(code, *obstacle);
    } else {
      plans.emplace_back(&target, campaign).second.given = programs_named(target, fuzz.reduce);
    }
  }
  for (const auto& [target, plan] : plans) {
    if (os::interruption() == 0)
      code = worse_exit_code(code, fuzz_device(*target, options, plan, {fuzz.known.begin(), fuzz.known.end()}));
  }
  return os::interruption() != 0 ? exit_code::signal_base + os::interruption() : code;
}

}  // namespace coopcheck
