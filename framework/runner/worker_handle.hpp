#pragma once

#include <list>
#include <map>

#include "framework/runner/case_runner.hpp"
#include "framework/runner/child.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {

// Starting and stopping a driver is no part of a case, so a short --timeout does not apply to it.
inline constexpr double least_start_seconds = 20;

// Where a device's results go.
struct ResultSink {
  std::function<void(const Case* test, Result)> accept;  // `test` is null for a result of the run itself.
  std::function<bool()> wants_to_stop;                   // Asked several times a second.
  std::map<std::string, double>* phase_seconds = nullptr;
  // Before the result of a mismatch, what its dispatch wrote (changes.hpp).
  std::function<void(const Case* test, std::string)> accept_changes = [](const Case*, const std::string&) {};
  std::function<bool(const Case& test)> is_known_to_crash = [](const Case&) { return false; };
};

struct Assignment {
  Batch cases;
  uint32_t workers_lost = 0;  // How many have died while running this batch.
};

// The bad end of a worker.
struct Loss {
  Verdict verdict;  // For a case that causes this by itself.
  std::vector<const Case*> in_flight;
  std::vector<Assignment> unstarted;
  size_t results_before = 0;
  Clock::time_point when = Clock::now();
};

// One worker, seen from the parent.
class WorkerHandle {
 public:
  WorkerHandle(const Target& target, const RunOptions& options, uint32_t threads);

  Child& child() { return child_; }
  [[nodiscard]] bool is_idle() const { return active_.empty(); }
  [[nodiscard]] size_t batches_in_hand() const { return active_.size(); }
  [[nodiscard]] bool has_free_thread() const { return !dismissed_ && active_.size() < threads_; }
  [[nodiscard]] bool has_given_results() const { return results_ > 0; }
  [[nodiscard]] bool is_gone() const { return gone_; }
  void assign(Assignment work);
  // It exits once it has finished what it has.
  void dismiss();

  // Passes on its results, and kills it if a case is overdue. Returns a loss once, as it goes.
  std::optional<Loss> update(const ResultSink& sink);

 private:
  struct Active {
    Assignment work;
    size_t next = 0;
    std::optional<Stage> stage;  // Set while the next case is in flight.
    Clock::time_point since = Clock::now();
  };
  std::list<Active>::iterator active_at(std::string_view name);
  void hear(const Message& message, const ResultSink& sink);
  [[nodiscard]] const Active* overdue() const;
  [[nodiscard]] Verdict blame(int status, const Active* late) const;
  Loss loss(Verdict verdict);

  Child child_;
  uint32_t threads_;
  double timeout_seconds_;
  std::list<Active> active_;
  Clock::time_point last_heard_ = Clock::now();
  std::string lost_device_;
  size_t results_ = 0;
  bool dismissed_ = false;
  bool gone_ = false;
};

}  // namespace coopcheck
