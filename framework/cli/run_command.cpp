#include <fmt/format.h>

#include "framework/cli/commands.hpp"
#include "framework/cli/progress.hpp"
#include "framework/cli/setup.hpp"
#include "framework/files/result_file.hpp"
#include "framework/run/os.hpp"
#include "framework/run/phases.hpp"
#include "framework/run/supervisor.hpp"
#include "reports/run_report.hpp"

namespace coopcheck {
namespace {

struct DevicePlan {
  Target target;
  std::vector<Case> cases;
};

std::vector<DevicePlan> plan_run(const RunOptions& options, const std::vector<Target>& targets) {
  const PhaseTimer timer(Phase::enumerate);
  Selection selection(options.tier, options.filters);
  std::vector<DevicePlan> plans;
  plans.reserve(targets.size());
  for (const Target& target : targets) {
    plans.push_back({target, target.listing_crash ? std::vector<Case>{} : selection.cases_for(target.capabilities)});
  }
  // The filters may have been meant for a device that could not be listed.
  if (std::ranges::none_of(targets, [](const Target& target) { return target.listing_crash.has_value(); })) {
    selection.require_matches();
  }
  return plans;
}

class Run {
 public:
  Run(const RunOptions& options, std::map<std::string, Baseline> baselines)
      : report_{.record = {.version = COOPCHECK_VERSION, .options = options}, .baselines = std::move(baselines)},
        log_(std::filesystem::path(options.out) / "results.jsonl") {}

  void run_device(const DevicePlan& plan) {
    const Target& target = plan.target;
    const RunOptions& options = report_.record.options;
    if (target.listing_crash) record(target, {.name = "run.listing", .verdict = *target.listing_crash});
    std::vector<Batch> batches = batches_of(plan.cases);
    const auto pipelines =
        std::ranges::count_if(batches, [](const Batch& x) { return x.front()->pipeline != nullptr; });
    report_.record.devices.push_back(
        {target.slug, target.selector, target.capabilities, plan.cases.size(), static_cast<uint64_t>(pipelines)});

    size_t finished = std::erase_if(batches, [&](const Batch& batch) {
      const Case& test = *batch.front();
      if (!test.unsupported.empty())
        record(target, {.name = test.name, .verdict = unsupported_verdict(test.unsupported)});
      return !test.unsupported.empty();
    });
    if (!batches.empty() && !stopping()) {
      Progress progress(target.slug, batches);
      const auto accept = [&](const Case* test, Result result) {
        progress.count(test, record(target, std::move(result)));
        finished += test != nullptr ? 1 : 0;
      };
      const auto wants_to_stop = [&] {
        progress.tick();
        return stopping();
      };
      const auto run = options.in_process ? run_in_this_process : run_in_workers;
      run(target, batches, options, {accept, wants_to_stop, &report_.record.phase_seconds});
    }
    if (finished < plan.cases.size()) report_.record.complete = false;
  }

  RunReport finish(double wall_seconds) && {
    RunRecord& record = report_.record;
    record.wall_seconds = wall_seconds;
    for (const auto& [name, seconds] : phase_seconds(record.options.in_process ? "driver" : "supervise")) {
      record.phase_seconds[name] += seconds;
    }
    return std::move(report_);
  }

 private:
  const Result& record(const Target& target, Result result) {
    result.device = target.slug;
    apply_baseline(report_.baselines.at(target.slug), result);
    any_unexpected_ = any_unexpected_ || !result.expected;
    log_.append(result);
    return report_.results.emplace_back(std::move(result));
  }

  [[nodiscard]] bool stopping() const {
    return os::interruption() != 0 || (report_.record.options.fail_fast && any_unexpected_);
  }

  RunReport report_;
  ResultLog log_;
  bool any_unexpected_ = false;
};

// A kernel that fails while the same work without matrices passes points at the matrix path.
void print_control_notes(const RunReport& report) {
  std::map<std::pair<std::string, std::string_view>, std::set<Status>> statuses;
  for (const Result& result : report.results) {
    statuses[{result.device, family_of(result.name)}].insert(result.verdict.status);
  }
  for (const auto& [key, seen] : statuses) {
    const auto& [device, name] = key;
    const Family* const family = family_named(name);
    if (family == nullptr || !seen.contains(Status::fail)) continue;
    const auto control = statuses.find({device, family->traits.control});
    if (control == statuses.end() || control->second != std::set{Status::pass}) continue;
    fmt::print("{}: {} fails while {} passes, so the fault lies in the matrix path\n", device, name,
               family->traits.control);
  }
}

}  // namespace

int run_command(const RunOptions& options) {
  const Clock::time_point start = Clock::now();
  os::catch_interruptions();
  const std::vector<Target> targets = chosen_targets(options);
  if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
  const std::vector<DevicePlan> plans = plan_run(options, targets);

  Run run(options, chosen_baselines(options, targets));
  for (const DevicePlan& plan : plans) run.run_device(plan);
  const RunReport report = std::move(run).finish(seconds_since(start));

  write_reports(report, options.out);
  print_control_notes(report);
  fmt::print("{}", summary_of(report, options.out));
  return os::interruption() != 0 ? exit_code::signal_base + os::interruption() : exit_code_of(report);
}

}  // namespace coopcheck
