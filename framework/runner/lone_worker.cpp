#include "framework/runner/lone_worker.hpp"

#include "framework/model/errors.hpp"

namespace coopcheck {

std::optional<Verdict> LoneWorker::run(const Case& test, const std::function<bool()>& wants_to_stop) {
  std::optional<Verdict> verdict;
  std::map<std::string, double> phases;
  const ResultSink sink{[&](const Case*, const Result& result) { verdict = result.verdict; }, wants_to_stop, &phases};
  while (!verdict && !wants_to_stop()) {
    WorkerHandle& worker = worker_ && !worker_->is_gone() ? *worker_ : worker_.emplace(*target_, *options_, 1);
    if (worker.is_idle()) worker.assign({{&test}});
    Child::wait_for_any({&worker.child()});
    const std::optional<Loss> loss = worker.update(sink);
    if (!loss || loss->results_before > 0) continue;
    if (loss->in_flight.empty()) throw UsageError("a worker does not start: " + loss->verdict.message);
    verdict = loss->verdict;
  }
  // It must not go on with a case that its caller is about to drop.
  if (!verdict) worker_.reset();
  return verdict;
}

}  // namespace coopcheck
