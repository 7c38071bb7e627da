#include "framework/runner/supervisor.hpp"

#include <deque>
#include <set>

#include "framework/model/errors.hpp"
#include "framework/runner/attribution.hpp"
#include "framework/runner/schedule.hpp"

namespace coopcheck {
namespace {

size_t jobs_in_hand(const std::list<WorkerHandle>& workers) {
  size_t jobs = 0;
  for (const WorkerHandle& worker : workers) jobs += worker.batches_in_hand();
  return jobs;
}

// When a worker dies, any case in flight may be the cause, or none. So those cases are put aside, and run again one at
// a time once the device is idle. A case fails only if it kills a fresh worker by itself.
//
// That is slow, so a case that is known to crash gets a worker of its own from the start: it is a loner.
class Supervisor {
 public:
  Supervisor(const Target& target, const RunOptions& options, const ResultSink& sink)
      : target_(&target), options_(&options), sink_(&sink) {}

  void run(const std::vector<Batch>& batches) {
    for (const Batch& batch : batches) enqueue(batch);
    const Crew crew = crew_for(target_->capabilities.identity, *options_, queue_.size());
    // Under --fail-fast the suspects cannot wait for the end.
    while ((!queue_.empty() || !loners_.empty()) && !sink_->wants_to_stop()) {
      run_together(crew);
      run_suspects();
    }
    if (sink_->wants_to_stop()) return;
    if (const std::optional<Verdict> verdict = unattributed_verdict(losses_, culprits_, options_->timeout_seconds)) {
      sink_->accept(nullptr, {.name = "run.unattributed", .verdict = *verdict});
    }
  }

 private:
  void enqueue(const Batch& batch) {
    Batch others;
    std::ranges::partition_copy(batch, std::back_inserter(loners_), std::back_inserter(others),
                                [&](const Case* test) { return sink_->is_known_to_crash(*test); });
    if (!others.empty()) queue_.push_back({std::move(others)});
  }

  [[nodiscard]] bool may_start_more() const { return !options_->fail_fast || suspects_.empty(); }
  [[nodiscard]] bool has_work() const { return !queue_.empty() && may_start_more(); }
  [[nodiscard]] bool has_loners() const { return !loners_.empty() && may_start_more(); }

  void run_together(Crew crew) {
    std::list<WorkerHandle> workers;
    std::optional<WorkerHandle> lone;
    while ((has_work() || has_loners() || !workers.empty() || lone) && !sink_->wants_to_stop()) {
      // Drivers start one at a time, and the crew must not wait for a loner's.
      const bool crew_has_started = !has_work() || std::ranges::any_of(workers, &WorkerHandle::has_given_results);
      if (!lone && has_loners() && crew_has_started && jobs_in_hand(workers) < options_->jobs)
        start_loner(lone.emplace(*target_, *options_, 1));
      while (has_work() && workers.size() < crew.processes) workers.emplace_back(*target_, *options_, crew.threads);
      hand_out(workers, options_->jobs - (lone ? 1 : 0));

      std::vector<Child*> children;
      for (WorkerHandle& worker : workers) children.push_back(&worker.child());
      if (lone) children.push_back(&lone->child());
      Child::wait_for_any(children);

      for (WorkerHandle& worker : workers) {
        if (std::optional<Loss> loss = worker.update(*sink_)) put_aside(std::move(*loss));
      }
      workers.remove_if([](const WorkerHandle& worker) { return worker.is_gone(); });
      if (std::optional<Loss> loss = lone ? lone->update(*sink_) : std::nullopt) settle_loner(std::move(*loss));
      if (lone && lone->is_gone()) lone.reset();
    }
  }

  void hand_out(std::list<WorkerHandle>& workers, size_t jobs) {
    size_t busy = jobs_in_hand(workers);
    for (WorkerHandle& worker : workers) {
      for (; has_work() && worker.has_free_thread() && busy < jobs; ++busy, queue_.pop_front()) {
        worker.assign(std::move(queue_.front()));
      }
      if (!has_work()) worker.dismiss();
    }
  }

  void start_loner(WorkerHandle& worker) {
    alone_since_ = Clock::now();
    worker.assign({{loners_.front()}});
    worker.dismiss();
    loners_.pop_front();
  }

  // Other workers can slow a loner down or reset its device, but cannot crash it.
  void settle_loner(Loss loss) {
    if (loss.in_flight.empty() || loss.verdict.kind != FailureKind::crash) {
      put_aside(std::move(loss));
    } else {
      convict(*loss.in_flight.front(), loss.verdict);
    }
  }

  void convict(const Case& test, const Verdict& verdict) {
    culprits_.insert(&test);
    sink_->accept(&test, {.name = test.name, .verdict = verdict, .seconds = seconds_since(alone_since_)});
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
      alone_since_ = Clock::now();
      worker->assign({{suspect}});
      std::optional<Loss> loss = wait_for(*worker, false);
      if (!loss) continue;
      if (loss->results_before == 0 && !loss->in_flight.empty()) {
        convict(*suspect, loss->verdict);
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

  const Target* target_;
  const RunOptions* options_;
  const ResultSink* sink_;
  std::deque<Assignment> queue_;
  std::deque<const Case*> loners_;
  std::deque<const Case*> suspects_;
  Clock::time_point alone_since_;  // Of the loner or suspect that is running.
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
