#include "framework/runner/worker_handle.hpp"

#include <fmt/format.h>

#include "framework/files/capability_file.hpp"
#include "framework/files/result_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/worker.hpp"

namespace coopcheck {
namespace {

std::string_view in_words(Stage stage) {
  constexpr std::array<std::string_view, 6> words{"in coopcheck's own code",
                                                  "while the driver was starting",
                                                  "while the driver was creating the pipeline",
                                                  "while the driver was running the dispatch",
                                                  "during the query",
                                                  "while the driver was destroying the pipeline"};
  return words.at(static_cast<size_t>(stage));
}

}  // namespace

WorkerHandle::WorkerHandle(const Target& target, const RunOptions& options, uint32_t threads)
    : child_(worker_arguments(target, options, threads)), threads_(threads), timeout_seconds_(options.timeout_seconds) {
  child_.send_line(capabilities_to_json(target.capabilities));
}

void WorkerHandle::assign(Assignment work) {
  std::string line;
  for (const Case* test : work.cases) line.append(test->name).push_back(' ');
  child_.send_line(line);
  if (active_.empty()) last_heard_ = Clock::now();
  active_.push_back({.work = std::move(work)});
}

void WorkerHandle::dismiss() {
  if (dismissed_) return;
  dismissed_ = true;
  last_heard_ = Clock::now();
  child_.close_input();
}

std::list<WorkerHandle::Active>::iterator WorkerHandle::active_at(std::string_view name) {
  const auto found = std::ranges::find_if(active_, [&](const Active& x) { return x.work.cases[x.next]->name == name; });
  if (found == active_.end()) throw UsageError(fmt::format("a worker spoke of {}, which it was not running", name));
  return found;
}

void WorkerHandle::hear(const Message& message, const ResultSink& sink) {
  last_heard_ = Clock::now();
  const size_t space = message.text.find(' ');
  const std::string name = message.text.substr(0, space);
  const std::string rest = message.text.substr(space + 1);
  if (message.kind == "fatal") throw UsageError(message.text);
  if (message.kind == "lost") lost_device_ = rest;
  if (message.kind == "phase") (*sink.phase_seconds)[name] += std::stod(rest);
  if (message.kind == "begin" || message.kind == "stage") {
    Active& active = *active_at(name);
    if (!active.stage || active.stage == Stage::starting_driver) active.since = last_heard_;
    active.stage = message.kind == "begin" ? Stage::suite : static_cast<Stage>(std::stoi(rest));
  }
  if (message.kind == "wrote") {
    const Active& active = *active_at(name);
    sink.accept_changes(active.work.cases[active.next], rest);
  }
  if (message.kind == "result") {
    Result result = result_from_json(message.text, "a worker");
    const auto active = active_at(result.name);
    const Case* const test = active->work.cases[active->next];
    active->stage.reset();
    if (++active->next == active->work.cases.size()) active_.erase(active);
    ++results_;
    sink.accept(test, std::move(result));
  }
}

const WorkerHandle::Active* WorkerHandle::overdue() const {
  for (const Active& active : active_) {
    const double least = active.stage == Stage::starting_driver ? least_start_seconds : 0;
    if (active.stage && seconds_since(active.since) > std::max(timeout_seconds_, least)) return &active;
  }
  return nullptr;
}

Verdict WorkerHandle::blame(int status, const Active* late) const {
  if (!lost_device_.empty()) return failure(FailureKind::device_lost, lost_device_ + child_.stderr_note());
  std::optional<Stage> stage;
  for (const Active& active : active_) stage = std::max(stage, active.stage);
  if (late != nullptr) stage = late->stage;

  const bool timed_out = status < 0;
  const std::string fate =
      timed_out ? fmt::format("was stopped after {} s", timeout_seconds_) : os::describe_exit(status);
  const std::string_view place = stage ? in_words(*stage) : (dismissed_ ? "as the driver shut down" : "between cases");
  std::string message = fmt::format("the worker {} {}{}", fate, place, child_.stderr_note());
  // A signal from outside, such as the out-of-memory killer's, says nothing about who was running.
  const bool ours = stage == Stage::suite && (timed_out || os::ended_by_itself(status));
  if (ours) return error_verdict(std::move(message));
  return failure(timed_out ? FailureKind::timeout : FailureKind::crash, std::move(message));
}

Loss WorkerHandle::loss(Verdict verdict) {
  Loss lost{.verdict = std::move(verdict), .results_before = results_};
  for (Active& active : active_) {
    Batch& cases = active.work.cases;
    if (active.stage) {
      lost.in_flight.push_back(cases[active.next++]);
      ++active.work.workers_lost;
    }
    cases.erase(cases.begin(), cases.begin() + static_cast<ptrdiff_t>(active.next));
    if (!cases.empty()) lost.unstarted.push_back(std::move(active.work));
  }
  active_.clear();
  return lost;
}

std::optional<Loss> WorkerHandle::update(const ResultSink& sink) {
  for (const Message& message : child_.take_messages()) hear(message, sink);
  const Active* const late = overdue();
  const bool owes_word = dismissed_ || !active_.empty();
  const bool silent = owes_word && seconds_since(last_heard_) > std::max(timeout_seconds_, least_start_seconds);
  if (!child_.ended() && late == nullptr && !silent) return std::nullopt;

  gone_ = true;
  const bool timed_out = !child_.ended();
  const int status = child_.stop();
  if (status == 0 && dismissed_ && active_.empty()) return std::nullopt;
  return loss(blame(timed_out ? -1 : status, late));
}

}  // namespace coopcheck
