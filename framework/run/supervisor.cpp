#include "framework/run/supervisor.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

struct Crew {
  uint32_t processes = 1;
  uint32_t threads = 1;
};

// A GPU's driver compiles fastest on many threads of one process. A software driver does its work behind one queue
// for each device, so it needs several processes.
Crew crew_for(const Identity& device, uint32_t jobs, size_t batches) {
  const auto useful = static_cast<uint32_t>(std::min<size_t>(jobs, batches));
  return device.nature() == "hardware" ? Crew{1, useful} : Crew{useful, 1};
}

// When a worker dies, any case in flight may be the cause, or none. So those cases are put aside, and run again one at
// a time once the device is idle. A case fails only if it kills a fresh worker by itself.
class Supervisor {
 public:
  Supervisor(const Target& target, const RunOptions& options, const ResultSink& sink)
      : target_(&target), options_(&options), sink_(&sink) {}

  void run(const std::vector<Batch>& batches) {
    for (const Batch& batch : batches) queue_.push_back({batch});
    const Crew crew = crew_for(target_->capabilities.identity, options_->jobs, batches.size());
    // Under --fail-fast the suspects cannot wait for the end.
    while (!queue_.empty() && !sink_->wants_to_stop()) {
      run_together(crew);
      run_suspects();
    }
    if (!sink_->wants_to_stop()) report_unattributed();
  }

 private:
  [[nodiscard]] bool has_work() const { return !queue_.empty() && (!options_->fail_fast || suspects_.empty()); }

  void run_together(Crew crew) {
    std::list<WorkerHandle> workers;
    while ((has_work() || !workers.empty()) && !sink_->wants_to_stop()) {
      while (has_work() && workers.size() < crew.processes) workers.emplace_back(*target_, *options_, crew.threads);
      std::vector<Child*> children;
      for (WorkerHandle& worker : workers) {
        for (; has_work() && worker.has_free_thread(); queue_.pop_front()) worker.assign(std::move(queue_.front()));
        if (!has_work()) worker.dismiss();
        children.push_back(&worker.child());
      }
      Child::wait_for_any(children);
      for (WorkerHandle& worker : workers) {
        if (std::optional<Loss> loss = worker.update(*sink_)) put_aside(std::move(*loss));
      }
      workers.remove_if([](const WorkerHandle& worker) { return worker.is_gone(); });
    }
  }

  void put_aside(Loss loss) {
    require_progress(loss);
    suspects_.insert(suspects_.end(), loss.in_flight.begin(), loss.in_flight.end());
    for (Assignment& work : loss.unstarted) {
      // A pipeline that keeps killing workers would take others' cases with it each time.
      if (work.workers_lost >= 2) {
        suspects_.insert(suspects_.end(), work.cases.begin(), work.cases.end());
      } else {
        queue_.push_front(std::move(work));
      }
    }
    losses_.push_back(std::move(loss));
  }

  void require_progress(const Loss& loss) {
    fruitless_workers_ = loss.in_flight.empty() && loss.results_before == 0 ? fruitless_workers_ + 1 : 0;
    if (fruitless_workers_ > 2 * options_->jobs) throw UsageError("workers do not start: " + loss.verdict.message);
  }

  // Returns once the worker has no case left, or has gone.
  std::optional<Loss> wait_for(WorkerHandle& worker, bool until_gone) {
    while (!worker.is_gone() && (until_gone || !worker.is_idle()) && !sink_->wants_to_stop()) {
      Child::wait_for_any({&worker.child()});
      if (std::optional<Loss> loss = worker.update(*sink_)) return loss;
    }
    return std::nullopt;
  }

  void run_suspects() {
    std::optional<WorkerHandle> worker;
    while (!suspects_.empty() && !sink_->wants_to_stop()) {
      const Case* const suspect = suspects_.front();
      suspects_.pop_front();
      if (!worker || worker->is_gone()) worker.emplace(*target_, *options_, 1);
      const Clock::time_point start = Clock::now();
      worker->assign({{suspect}});
      std::optional<Loss> loss = wait_for(*worker, false);
      if (!loss) continue;
      if (loss->results_before == 0 && !loss->in_flight.empty()) {
        culprits_.insert(suspect);
        sink_->accept(suspect, {.name = suspect->name, .verdict = loss->verdict, .seconds = seconds_since(start)});
        continue;
      }
      // An earlier case may have done the damage, so this one gets a fresh worker.
      require_progress(*loss);
      if (!loss->in_flight.empty() || !loss->unstarted.empty()) suspects_.push_front(suspect);
      losses_.push_back(std::move(*loss));
    }
    if (!worker || worker->is_gone()) return;
    worker->dismiss();
    if (std::optional<Loss> loss = wait_for(*worker, true)) losses_.push_back(std::move(*loss));
  }

  void report_unattributed() {
    std::optional<Verdict> verdict;
    for (const Loss& loss : losses_) {
      if (std::ranges::any_of(loss.in_flight, [&](const Case* test) { return culprits_.contains(test); })) continue;
      if (!verdict) verdict = Verdict{loss.verdict.status, loss.verdict.kind, "no case did this again when run alone:"};
      verdict->message += "\n" + loss.verdict.message;
      for (const Case* test : loss.in_flight) verdict->message += "\nin flight: " + test->name;
    }
    if (verdict) sink_->accept(nullptr, {.name = "run.unattributed", .verdict = *verdict});
  }

  const Target* target_;
  const RunOptions* options_;
  const ResultSink* sink_;
  std::deque<Assignment> queue_;
  std::deque<const Case*> suspects_;
  std::set<const Case*> culprits_;
  std::vector<Loss> losses_;
  uint32_t fruitless_workers_ = 0;
};

}  // namespace

void run_in_workers(const Target& target, const std::vector<Batch>& batches, const RunOptions& options,
                    const ResultSink& sink) {
  Supervisor(target, options, sink).run(batches);
}

void run_in_this_process(const Target& target, const std::vector<Batch>& batches, const RunOptions& options,
                         const ResultSink& sink) {
  OpenDevice device(target, options.validate);
  CaseRunner runner(device, options);
  for (const Batch& batch : batches) {
    for (const Case* test : batch) {
      if (sink.wants_to_stop()) return;
      const Clock::time_point start = Clock::now();
      const Verdict verdict = runner.run(*test);
      if (!runner.changes().empty()) sink.accept_changes(test, runner.changes());
      sink.accept(test, {.name = test->name, .verdict = verdict, .seconds = seconds_since(start)});
      if (verdict.kind == FailureKind::device_lost) return;
    }
  }
}

}  // namespace coopcheck
