#include <fmt/format.h>

#include <unordered_map>

#include <fmt/chrono.h>
#include "cli/run/alone.hpp"
#include "cli/run/commands.hpp"
#include "cli/run/loss_file.hpp"
#include "cli/run/out_folder.hpp"
#include "cli/run/plan.hpp"
#include "cli/run/progress.hpp"
#include "cli/run/repeats.hpp"
#include "cli/run/resume.hpp"
#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/upgrade.hpp"
#include "framework/model/citation.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/os/phases.hpp"
#include "framework/runner/bundler.hpp"
#include "framework/runner/driver_log.hpp"
#include "framework/runner/runner.hpp"
#include "framework/runner/schedule.hpp"
#include "reports/finished_run.hpp"
#include "reports/run_report.hpp"

namespace coopcheck {
namespace {

// What a power cut can cost.
constexpr double seconds_between_syncs = 1;

// Makes --out this run's, and gives the results that it starts with.
RunReport begin_report(const OutputFolder& out, const RunOptions& options, const Plan& plan) {
  RunReport report{.record = {.version = COOPCHECK_VERSION,
                              .options = options,
                              .complete = false,
                              .notes = plan.notes,
                              .date = fmt::format("{:%F %R} UTC", fmt::gmtime(std::time(nullptr)))},
                   .baselines = plan.baselines};
  for (const DevicePlan& device : plan.devices) report.record.devices.push_back(device.record);
  if (options.resume) report.results = resumed_results(report.record);
  // The plan has these again if they still hold.
  std::erase_if(report.results, [](const Result& x) { return x.name == "run.listing" || x.name == "run.expect"; });
  // So has the runner these.
  const LossesByDevice losses = options.resume ? read_losses(options.out) : LossesByDevice{};
  std::erase_if(report.results,
                [&](const Result& x) { return x.name == "run.unattributed" && losses.contains(x.device); });
  if (options.resume) fmt::print(stderr, "coopcheck: resuming with {} results\n", report.results.size());
  // They were read as this run's, whatever a crash or a copy has done to them.
  if (!report.results.empty())
    std::ranges::for_each(std::array{"run.json", "results.jsonl"}, [&](auto name) { out.adopt(name); });
  clear_earlier_run(out, report);
  write_losses(out, losses);
  return report;
}

// If the devices cannot be reached, `report` and `diff` must not take an earlier run for this one.
std::vector<Target> reached_targets(const OutputFolder& out, const RunOptions& options) {
  const auto mark_stale = [&] {
    if (!out.written().empty()) out.write(stale_mark, "The reports here are old: a later run reached no device.\n");
  };
  try {
    std::vector<Target> targets = chosen_targets(options);
    if (os::interruption() != 0) mark_stale();
    return targets;
  } catch (const UsageError&) {
    mark_stale();
    throw;
  }
}

class Run {
 public:
  Run(const OutputFolder& out, const RunOptions& options, const Plan& plan)
      : out_(&out),
        options_(&options),
        plan_(&plan),
        report_(begin_report(out, options, plan)),
        log_(new_log()),
        losses_(read_losses(options.out)),
        bundler_(out, options),
        any_unexpected_(std::ranges::any_of(report_.results, is_unexpected)) {
    // What the run is goes to disk before any new result does, so that --resume can always tell.
    log_->sync();
    out.write("run.json", run_file_to_json({report_.record}));
  }

  void run_all() {
    for (const Result& finding : plan_->findings) keep(finding);
    bool complete = true;
    for (const DevicePlan& device : plan_->devices) complete = run_device(device) && complete;
    report_.record.complete = complete;
  }

  RunReport finish(Clock::time_point start) && {
    RunRecord& record = report_.record;
    log_->sync();
    if (const auto note = bundler_.finish()) record.notes.push_back(*note);
    record.wall_seconds += seconds_since(start);
    for (const auto& [name, seconds] : phase_seconds(record.options.in_process ? "driver" : "supervise")) {
      record.phase_seconds[name] += seconds;
    }
    write_reports(report_, *out_);
    return std::move(report_);
  }

 private:
  // Settles the cases that need not run, and gives the others.
  std::vector<Batch> batches_left(const DevicePlan& device) {
    std::unordered_map<std::string, size_t> resumed;
    for (size_t i = 0; i < report_.results.size(); ++i) {
      if (report_.results[i].device == device.target.slug) resumed.emplace(report_.results[i].name, i);
    }
    std::vector<Batch> batches;
    for (const Batch& batch : batches_of(device.cases)) {
      Batch left;
      for (const Case* test : batch) {
        if (const auto found = resumed.find(test->name); found != resumed.end()) {
          bundler_.recall(*test, report_.results[found->second]);
        } else if (const std::optional<Verdict> verdict = plan_->verdict_without_running(device.target, *test)) {
          record(device.target, *test, {*verdict});
        } else {
          left.push_back(test);
        }
      }
      if (!left.empty()) batches.push_back(std::move(left));
    }
    return in_running_order(std::move(batches));
  }

  // Returns whether every case has a result.
  bool run_device(const DevicePlan& device) {
    const std::vector<Batch> batches = batches_left(device);
    size_t left = 0;
    for (const Batch& batch : batches) left += batch.size();
    const Target& target = device.target;
    DriverLog driver_log(*out_, "logs/" + target.slug + ".log");
    Runner runner(target, *options_, losses_[target.slug]);
    runner.log_to([&](std::string_view text) { driver_log.add(text); });
    const Clock::time_point start = Clock::now();
    if (left > 0 && !stopping()) left -= run_batches(runner, target, batches);
    std::optional<Verdict> unattributed = runner.finish();
    if (const auto mismatches = std::exchange(mismatches_, {}); !mismatches.empty() && !stopping()) {
      if (try_alone(runner, mismatches, report_.results, seconds_since(start))) rewrite_log();
      unattributed = runner.finish();
    }
    if (unattributed) keep({target.slug, "run.unattributed", *unattributed, false});
    RunRecord& record = report_.record;
    if (const auto note = runner.note()) record.notes.push_back(*note);
    if (!options_->in_process) record.phase_seconds["driver"] += runner.usage().cpu_seconds;
    record.peak_worker_bytes = std::max(record.peak_worker_bytes, runner.usage().peak_bytes);
    return left == 0;
  }

  // Returns how many cases got a result.
  size_t run_batches(Runner& runner, const Target& target, const std::vector<Batch>& batches) {
    Progress progress(target.slug, batches);
    const size_t before = report_.results.size();
    Repeats repeats(options_->repeat);
    const auto expects = [&](const Case& test, FailureKind kind) { return plan_->expects(target.slug, test, kind); };
    const auto settle = [&](const Case& test, Outcome outcome) {
      const bool was_given_up = outcome.verdict.status == Status::skipped;
      const Result& result = record(target, test, std::move(outcome), was_given_up);
      progress.count(test, result);
      if (!result.expected && result.verdict.kind == FailureKind::mismatch && test.pipeline)
        mismatches_.push_back({&test, report_.results.size() - 1});
      return result.expected;
    };
    const auto accept = [&](const Case& test, Outcome outcome) {
      const bool is_excused = outcome.verdict.status != Status::fail || expects(test, outcome.verdict.kind);
      std::optional<Outcome> last = repeats.add(test, std::move(outcome));
      return last ? settle(test, std::move(*last)) : is_excused;
    };
    const auto wants_to_stop = [&] {
      progress.tick();
      sync_now_and_then();
      return stopping();
    };
    const auto on_unexplained = [&](const std::vector<Loss>& losses) {
      losses_[target.slug] = losses;
      write_losses(*out_, losses_);
      if (!losses.empty()) progress.announce(losses.back());
    };
    runner.run(repeats.of(batches), {accept, wants_to_stop, expects, on_unexplained});
    for (auto& [test, outcome] : repeats.take_failures()) settle(*test, std::move(outcome));
    return report_.results.size() - before;
  }

  const Result& record(const Target& target, const Case& test, Outcome outcome, bool was_given_up = false) {
    Result result{target.slug, test.name, std::move(outcome.verdict), true, outcome.seconds, test.params};
    describe_case(result, *test.family);
    plan_->apply_lists(result);
    result.expected = result.expected && !was_given_up;
    copy_write_up(result.known_fault);
    bundler_.offer(target, test, result, std::move(outcome));
    return keep(std::move(result));
  }

  void copy_write_up(KnownFault& fault) {
    if (fault.title.empty()) return;
    const auto [path, is_new] = write_ups_.try_emplace(fault.title);
    if (is_new) {
      path->second = out_->writable(write_up_path(fault.title));
      out_->write(path->second, write_up_of(fault.title));
    }
    fault.write_up = path->second;
  }

  const Result& keep(Result result) {
    any_unexpected_ = any_unexpected_ || !result.expected;
    log_->append(result);
    return report_.results.emplace_back(std::move(result));
  }

  [[nodiscard]] std::unique_ptr<ResultLog> new_log() const {
    return std::make_unique<ResultLog>(out_->claim("results.jsonl"), report_.results);
  }

  void rewrite_log() {
    if (sync_.valid()) sync_.get();
    log_ = new_log();
  }

  // On another thread, since a slow disk must not keep the jobs waiting.
  void sync_now_and_then() {
    if (seconds_since(last_sync_) < seconds_between_syncs) return;
    if (sync_.valid() && sync_.wait_for(Clock::duration::zero()) != std::future_status::ready) return;
    if (sync_.valid()) sync_.get();
    last_sync_ = Clock::now();
    sync_ = std::async(std::launch::async, &ResultLog::sync, log_.get());
  }

  [[nodiscard]] bool stopping() const { return os::interruption() != 0 || (options_->fail_fast && any_unexpected_); }

  const OutputFolder* out_;
  const RunOptions* options_;
  const Plan* plan_;
  RunReport report_;
  std::unique_ptr<ResultLog> log_;
  LossesByDevice losses_;
  Bundler bundler_;
  std::map<std::string, std::string> write_ups_;  // Their paths, by title.
  bool any_unexpected_;
  std::vector<Mismatch> mismatches_;  // The unexpected ones of the device that is running.
  Clock::time_point last_sync_ = Clock::now();
  std::future<void> sync_;
};

}  // namespace

int run_command(RunOptions options) {
  const Clock::time_point start = Clock::now();
  os::catch_interruptions();
  const OutputFolder out(options.out, "run", inputs_of(options));
  upgrade(out);
  const std::vector<Target> targets = reached_targets(out, options);
  if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
  choose_jobs(options, targets);
  const Plan plan = plan_run(options, targets);
  // The filters may have been meant for what is lost, or for a device that could not be listed.
  if (plan.findings.empty()) plan.selection.require_matches();

  Run run(out, options, plan);
  try {
    run.run_all();
  } catch (const UsageError& problem) {
    // Such as a link that has dropped, or a full disk, which may well stop the reports too.
    fmt::print(stderr, "coopcheck: {}\ncoopcheck: the run is incomplete; --resume continues it\n", problem.what());
    std::move(run).finish(start);
    return exit_code::broken;
  }
  const RunReport report = std::move(run).finish(start);
  fmt::print("{}", summary_of(report, options.out));
  return os::interruption() != 0 ? exit_code::signal_base + os::interruption() : exit_code_of(report);
}

}  // namespace coopcheck
