#pragma once

#include <atomic>

#include "framework/runner/gate.hpp"
#include "framework/runner/losses.hpp"
#include "framework/runner/schedule.hpp"
#include "framework/runner/session.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {

// How a command takes part in a run. No two of these are called at once.
struct Listener {
  // Returns whether the user expects that outcome. A case that the runner has given up on comes as `skipped`.
  std::function<bool(const Case&, Outcome)> accept;
  // Asked after each outcome, and several times a second. A caught signal stops the run too.
  std::function<bool()> wants_to_stop = [] { return false; };
  // Whether the user knows that the case may fail in that way.
  std::function<bool(const Case&, FailureKind)> expects = [](const Case&, FailureKind) { return false; };
  // Called as an agent is lost, and again as that finds a culprit, with the losses that have none.
  std::function<void(const std::vector<Loss>&)> on_unexplained = [](const std::vector<Loss>&) {};
};

// What a runner's agents have used.
struct AgentUsage {
  double cpu_seconds = 0;
  uint64_t peak_bytes = 0;
};

// Runs cases on a device for every command, and has the only policy for crashes, hangs and lost devices.
//
// When an agent is lost, any case in flight may be the cause, or none. So each goes on in an agent of its own, and
// fails only if it brings down a fresh one by itself. A hang or a lost device must recur with the device otherwise
// idle. A loss that no case explains is never forgotten.
class Runner {
 public:
  // `earlier` are the unexplained losses of the run that this resumes.
  Runner(const Target& target, const RunOptions& options, std::vector<Loss> earlier = {});

  // For a caller that has the modules already. Several threads may call it.
  using ModuleSource = std::function<Module(const std::shared_ptr<const Pipeline>&)>;
  void take_modules_from(ModuleSource source) { module_source_ = std::move(source); }
  void log_to(OnPrint on_print) { on_print_ = std::move(on_print); }

  // Agents stay between calls. All three throw UsageError if the link to an agent fails.
  // Timed cases come last, one at a time.
  void run(const std::vector<Batch>& batches, const Listener& listener);
  // For a caller that takes one case at a time. The pipeline stays for the next.
  void run_one(const Case& test, const Listener& listener);
  // For a caller that makes its cases as it goes: each job calls `worker` once. A case has no verdict if the run stops.
  using RunOne = std::function<std::optional<Verdict>(const Case&)>;
  void run_workers(const std::function<void(const RunOne&)>& worker, std::function<bool()> wants_to_stop);

  // Shuts the agents down, and gives the verdict of `run.unattributed`, if any loss has no culprit.
  std::optional<Verdict> finish();

  // What is amiss, but breaks no rule.
  [[nodiscard]] std::optional<std::string> note() const;
  [[nodiscard]] AgentUsage usage() const { return usage_; }

 private:
  struct Agent;
  struct Progress;

  void run_together(const std::vector<Batch>& batches, uint32_t jobs, const Listener& listener);
  void run_jobs(size_t jobs, const Listener& listener, const std::function<void(uint32_t)>& job);
  void run_batch(AgentThread place, const Batch& batch, const Module& module, bool keep_pipeline);
  void run_alone(Progress progress, Isolation isolation);
  std::optional<AgentEnded> attempt(Agent& agent, uint32_t thread, Progress& progress, bool keep_pipeline);
  std::shared_ptr<Agent> new_agent();
  std::shared_ptr<Agent> shared_agent(uint32_t slot);
  void shut_down(Agent& agent);
  bool is_over(Progress& progress);

  // These need the lock.
  void note_loss(Agent& agent, const Verdict& verdict, const Progress* suspect);
  void note_reset(FailureKind kind);
  void convict(Progress& progress, const AgentEnded& ended);
  bool deliver(Progress& progress, Outcome outcome);
  bool is_stopping();

  const Target* target_;
  const RunOptions* options_;
  ModuleSource module_source_ = [this](const auto& pipeline) { return module_for(pipeline, target_->capabilities); };
  OnPrint on_print_;
  Module last_module_;
  Gate gate_;
  std::atomic<bool> stopping_ = false;
  std::atomic<uint32_t> device_resets_ = 0;  // Losses that may have reached other agents.
  std::mutex usage_mutex_;
  AgentUsage usage_;

  std::mutex mutex_;  // For the listener, and all that follows.
  const Listener* listener_ = nullptr;
  Losses losses_;
  size_t idle_dispatches_ = 0;  // Unexpected failures that changed nothing, while no dispatch has changed anything.
  size_t cases_that_lacked_memory_ = 0;  // But then had enough.
  bool any_dispatch_works_ = false;
  std::vector<std::shared_ptr<Agent>> shared_;
};

}  // namespace coopcheck
