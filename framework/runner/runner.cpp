#include "framework/runner/runner.hpp"

#include <fmt/format.h>

#include "framework/files/text.hpp"
#include "framework/model/citation.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"

namespace coopcheck {
namespace {

constexpr size_t most_idle_dispatches = 200;

// Out of memory is a legal answer, and may be the doing of other agents.
bool needs_own_device(FailureKind kind) { return reaches_other_agents(kind) || kind == FailureKind::out_of_memory; }

// Intel's hardware has no more than this for an invocation, and NVIDIA's driver has refused little more.
constexpr uint64_t refusable_private_bytes = 8192;

std::string dispute_of(const Case& test, const Module& module, const Limits& limits, FailureKind kind) {
  if (!test.disputed.empty() || kind != FailureKind::refused) return test.disputed;
  const uint32_t required = module.pipeline ? module.pipeline->required_subgroup_size : 0;
  const uint32_t invocations = std::max(required != 0 ? required : limits.subgroup_size, 1U);
  const uint64_t bytes = std::max(module.info.private_bytes, module.info.private_matrix_bytes / invocations);
  if (bytes < refusable_private_bytes) return "";
  return fmt::format(
      "an array takes {} bytes of each invocation. Vulkan has no limit on private memory; but a driver may run out of "
      "it, and then only its error code is wrong",
      bytes);
}

Verdict as_reported(const Case& test, const std::string& disputed, Verdict verdict, bool strict) {
  constexpr std::string_view made_strict = "\nthis is a warning, which --strict makes a failure";
  if (verdict.status == Status::fail && !disputed.empty() && verdict.kind != FailureKind::out_of_memory) {
    verdict.message += "\ndisputed: " + disputed;
    verdict.status = strict ? Status::fail : Status::disputed;
    if (strict) verdict.message += made_strict;
  } else if (strict && verdict.status == Status::pass && !verdict.warning.empty()) {
    verdict.status = Status::fail;
    verdict.kind = FailureKind::mismatch;
    verdict.message = verdict.warning + std::string(made_strict);
  }
  if (verdict.kind == FailureKind::out_of_memory) {
    verdict.message +=
        "\nthat breaks no rule, but it stayed so with the device otherwise idle, so the case is untested";
  } else if (test.family != nullptr && verdict.status == Status::fail) {
    verdict.message += "\nrule: " + cited(rules_of(test));
  }
  return verdict;
}

}  // namespace

struct Runner::Agent {
  Agent(const Target& target, const RunOptions& options, const std::atomic<bool>& stopping, uint32_t resets,
        const OnPrint& on_print)
      : session(
            target, options, [&stopping] { return stopping || os::interruption() != 0; }, on_print),
        resets_before(resets) {}

  Session session;
  uint32_t resets_before;
  std::optional<size_t> loss;
};

// What is left of a batch.
struct Runner::Progress {
  const Module* module;
  std::span<const Case* const> rest;
  Clock::time_point since = Clock::now();  // Of the last outcome, or the start in this agent.
  Clock::time_point began = since;         // In this agent.
  bool lacked_memory = false;              // For the first case that is left.
};

Runner::Runner(const Target& target, const RunOptions& options, std::vector<Loss> earlier)
    : target_(&target), options_(&options), losses_(options.max_losses, std::move(earlier)), shared_(options.jobs) {}

void Runner::run(const std::vector<Batch>& batches, const Listener& listener) {
  std::array<std::vector<Batch>, 2> by_timing;
  for (const Batch& batch : batches) {
    const Family* const family = batch.front()->family;
    by_timing.at(family != nullptr && family->traits.timed ? 1 : 0).push_back(batch);
  }
  stopping_ = false;
  run_together(by_timing[0], options_->jobs, listener);
  if (!stopping_) run_together(by_timing[1], 1, listener);
}

void Runner::run_together(const std::vector<Batch>& batches, uint32_t jobs, const Listener& listener) {
  if (batches.empty()) return;
  const AgentPool pool = pool_for(target_->capabilities.identity, *options_, batches.size());
  std::atomic<size_t> next = 0;
  run_jobs(std::min<size_t>(jobs, batches.size()), listener, [&](uint32_t job) {
    // The driver starts while the first shader compiles.
    shared_agent(thread_for(pool, job).agent);
    for (size_t i = next++; i < batches.size() && !stopping_; i = next++) {
      const Case& first = *batches[i].front();
      Module module{first.pipeline};
      Progress progress{&module, batches[i]};
      if (is_over(progress)) continue;
      const os::WorkingOn working_on(first.name);
      if (first.pipeline) module = module_source_(first.pipeline);
      run_batch(thread_for(pool, job, first), batches[i], module, false);
    }
  });
}

void Runner::run_one(const Case& test, const Listener& listener) {
  run_jobs(1, listener, [&](uint32_t /*job*/) {
    const os::WorkingOn working_on(test.name);
    if (test.pipeline != last_module_.pipeline) {
      last_module_ = test.pipeline ? module_source_(test.pipeline) : Module{};
    }
    run_batch({}, {&test}, last_module_, true);
  });
}

void Runner::run_workers(const std::function<void(const RunOne&)>& worker, std::function<bool()> wants_to_stop) {
  const AgentPool pool = pool_for(target_->capabilities.identity, *options_, options_->jobs);
  std::map<const Case*, Verdict> verdicts;
  const auto accept = [&](const Case& test, Outcome outcome) {
    return verdicts[&test] = std::move(outcome.verdict), true;
  };
  run_jobs(options_->jobs, {accept, std::move(wants_to_stop)}, [&](uint32_t job) {
    worker([&](const Case& test) -> std::optional<Verdict> {
      const os::WorkingOn working_on(test.name);
      run_batch(thread_for(pool, job), {&test}, module_source_(test.pipeline), false);
      const std::scoped_lock lock(mutex_);
      const auto verdict = verdicts.extract(&test);
      return verdict ? std::optional(verdict.mapped()) : std::nullopt;
    });
  });
}

void Runner::run_jobs(size_t jobs, const Listener& listener, const std::function<void(uint32_t)>& job) {
  listener_ = &listener;
  stopping_ = false;
  std::future<void> all = std::async(std::launch::async, [&] {
    in_parallel(jobs, options_->jobs, [&](size_t number) {
      try {
        job(static_cast<uint32_t>(number));
      } catch (...) {
        stopping_ = true;
        throw;
      }
    });
  });
  while (all.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const std::scoped_lock lock(mutex_);
    try {
      is_stopping();
    } catch (...) {
      stopping_ = true;
      throw;
    }
  }
  listener_ = nullptr;
  all.get();
}

void Runner::run_batch(AgentThread place, const Batch& batch, const Module& module, bool keep_pipeline) {
  // A case that is known to bring its agent down takes no others with it.
  std::array<Batch, 3> parts;
  {
    const std::scoped_lock lock(mutex_);
    for (const Case* test : batch) {
      const Isolation for_hang =
          listener_->expects(*test, FailureKind::timeout) ? Isolation::own_device : Isolation::none;
      const Isolation isolation = listener_->expects(*test, FailureKind::crash) ? Isolation::own_agent : for_hang;
      parts.at(static_cast<size_t>(isolation)).push_back(test);
    }
  }
  Progress progress{&module, parts[0]};
  Isolation next = Isolation::own_agent;
  if (const Gate::Pass pass(gate_, Isolation::none); !is_over(progress)) {
    std::shared_ptr<Agent> agent;
    std::optional<WorkTurn> turn;
    // The device may be reset while this waits.
    while (!agent || (agent->resets_before != device_resets_ && !stopping_)) {
      turn.reset();
      agent = shared_agent(place.agent);
      turn.emplace(target_->reset_limit, agent.get(), stopping_);
    }
    if (const std::optional<AgentEnded> ended = attempt(*agent, place.thread, progress, keep_pipeline)) {
      const std::scoped_lock lock(mutex_);
      note_loss(*agent, ended->verdict, &progress);
      if (needs_own_device(ended->verdict.kind)) next = Isolation::own_device;
    }
  }
  run_alone(progress, next);
  run_alone({&module, parts[1]}, Isolation::own_agent);
  run_alone({&module, parts[2]}, Isolation::own_device);
}

void Runner::run_alone(Progress progress, Isolation isolation) {
  while (!is_over(progress)) {
    const Gate::Pass pass(gate_, isolation);
    const WorkTurn turn(target_->reset_limit, &progress, stopping_);
    if (is_over(progress)) return;
    const std::shared_ptr<Agent> agent = new_agent();
    const size_t cases = progress.rest.size();
    const std::optional<AgentEnded> ended = attempt(*agent, 1, progress, false);
    if (!ended) return shut_down(*agent);

    const FailureKind kind = ended->verdict.kind;
    const bool was_disturbed = needs_own_device(kind) && isolation != Isolation::own_device;
    const bool was_fresh = progress.rest.size() == cases;
    const std::scoped_lock lock(mutex_);
    if ((was_fresh && !was_disturbed) || listener_->expects(*progress.rest.front(), kind)) {
      convict(progress, *ended);
    } else {
      note_loss(*agent, ended->verdict, &progress);
      if (was_disturbed) isolation = Isolation::own_device;
    }
  }
}

// Gives how the agent ended, if it did.
std::optional<AgentEnded> Runner::attempt(Agent& agent, uint32_t thread, Progress& progress, bool keep_pipeline) {
  progress.began = progress.since = Clock::now();
  try {
    agent.session.run(thread, *progress.module, progress.rest, keep_pipeline, [&](Outcome outcome) {
      const std::scoped_lock lock(mutex_);
      deliver(progress, std::move(outcome));
    });
  } catch (AgentEnded& ended) {
    progress.lacked_memory = progress.lacked_memory || ended.verdict.kind == FailureKind::out_of_memory;
    return std::move(ended);
  }
  return std::nullopt;
}

// Settles the cases that cannot or shall not run.
bool Runner::is_over(Progress& progress) {
  const std::scoped_lock lock(mutex_);
  if (progress.rest.empty() || is_stopping()) return true;
  std::string reason = losses_.reason_to_give_up(family_of(progress.rest.front()->name));
  if (idle_dispatches_ >= most_idle_dispatches && progress.module->pipeline) {
    reason = "the driver's dispatches do nothing; if it has no GPU, use --compile-only";
  }
  std::optional<Verdict> verdict = progress.module->error;
  if (!reason.empty()) verdict = Verdict{.status = Status::skipped, .message = reason};
  while (verdict && !progress.rest.empty()) deliver(progress, {*verdict});
  return progress.rest.empty();
}

std::shared_ptr<Runner::Agent> Runner::new_agent() {
  return {new Agent(*target_, *options_, stopping_, device_resets_, on_print_), [this](Agent* agent) {
            const protocol::Alive signs = agent->session.connection().vital_signs();
            delete agent;
            const std::scoped_lock lock(usage_mutex_);
            usage_.cpu_seconds += 1e-6 * static_cast<double>(signs.cpu_microseconds);
            usage_.peak_bytes = std::max(usage_.peak_bytes, signs.peak_bytes);
          }};
}

std::shared_ptr<Runner::Agent> Runner::shared_agent(uint32_t slot) {
  std::shared_ptr<Agent> old;  // It may take a while to die, which it does outside the lock.
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Agent>& agent = shared_.at(slot);
  const bool has_ended = agent && agent->session.connection().has_ended();
  if (has_ended) note_loss(*agent, agent->session.connection().quit(), nullptr);
  // An idle agent would learn that its device was reset only in some innocent case.
  if (!agent || has_ended || agent->resets_before != device_resets_) old = std::exchange(agent, new_agent());
  return agent;
}

void Runner::shut_down(Agent& agent) {
  const Verdict verdict = agent.session.connection().quit();
  const std::scoped_lock lock(mutex_);
  note_loss(agent, verdict, nullptr);
}

void Runner::note_loss(Agent& agent, const Verdict& verdict, const Progress* suspect) {
  // The signal that stops the run may have gone to the agents too.
  if (verdict.status == Status::pass || verdict.kind == FailureKind::out_of_memory || os::interruption() != 0) return;
  if (!agent.loss) {
    agent.loss = losses_.add(verdict);
    note_reset(verdict.kind);
  }
  if (suspect != nullptr) losses_.add_suspect(*agent.loss, suspect->rest.front()->name, suspect->began);
  if (listener_ != nullptr) listener_->on_unexplained(losses_.unexplained());
}

void Runner::note_reset(FailureKind kind) {
  if (!reaches_other_agents(kind)) return;
  ++device_resets_;
  WorkTurn::count_reset();
}

// What happens before the first dispatch would happen to every case of the batch.
void Runner::convict(Progress& progress, const AgentEnded& ended) {
  if (is_stopping()) return;
  const bool settles_all =
      ended.stage == protocol::Stage::starting || ended.stage == protocol::Stage::creating_pipeline;
  const std::string_view family = family_of(progress.rest.front()->name);
  Loss loss{ended.verdict, {}, progress.began, Clock::now()};
  bool counts = false;
  do {
    loss.in_flight.insert(progress.rest.front()->name);
    counts = !deliver(progress, {.verdict = ended.verdict, .log = ended.log}) || counts;
  } while (settles_all && !progress.rest.empty());
  note_reset(ended.verdict.kind);
  losses_.convict(std::move(loss), family, counts);
  listener_->on_unexplained(losses_.unexplained());
}

// For the first case that is left. Returns whether the user expects the outcome.
bool Runner::deliver(Progress& progress, Outcome outcome) {
  const Case& test = *progress.rest.front();
  progress.rest = progress.rest.subspan(1);
  if (is_stopping()) return true;
  losses_.close(test.name);
  const bool has_run = outcome.verdict.kind != FailureKind::out_of_memory && outcome.verdict.status != Status::skipped;
  if (std::exchange(progress.lacked_memory, false) && has_run) ++cases_that_lacked_memory_;
  const bool was_idle = outcome.changed_anything == false;
  any_dispatch_works_ = any_dispatch_works_ || outcome.changed_anything == true;
  outcome.disputed = dispute_of(test, *progress.module, target_->capabilities.limits, outcome.verdict.kind);
  outcome.verdict = as_reported(test, outcome.disputed, std::move(outcome.verdict), options_->strict);
  outcome.seconds = seconds_since(std::exchange(progress.since, Clock::now()));
  outcome.module = progress.module->spirv;
  const bool is_expected = listener_->accept(test, std::move(outcome));
  idle_dispatches_ = any_dispatch_works_ ? 0 : idle_dispatches_ + (was_idle && !is_expected ? 1 : 0);
  return is_expected;
}

bool Runner::is_stopping() {
  if (!stopping_ && (listener_->wants_to_stop() || os::interruption() != 0)) stopping_ = true;
  return stopping_;
}

std::optional<std::string> Runner::note() const {
  if (cases_that_lacked_memory_ == 0) return std::nullopt;
  return fmt::format(
      "{}: {} ran out of memory, but not again in a fresh process. Unless the device was busy with other work, its "
      "driver leaks.",
      target_->slug, counted(cases_that_lacked_memory_, "case"));
}

std::optional<Verdict> Runner::finish() {
  std::erase(shared_, nullptr);
  if (!stopping_) in_parallel(shared_.size(), options_->jobs, [&](size_t i) { shut_down(*shared_[i]); });
  shared_.assign(options_->jobs, nullptr);
  return unattributed_verdict(losses_.unexplained());
}

}  // namespace coopcheck
