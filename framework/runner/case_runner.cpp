#include "framework/runner/case_runner.hpp"

#include <fmt/format.h>

#include "framework/agent/executor.hpp"
#include "framework/agent/instance.hpp"
#include "framework/bundle/bundle_file.hpp"
#include "framework/judge/judge.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/phases.hpp"
#include "framework/runner/changes.hpp"
#include "framework/shader/module.hpp"

namespace coopcheck {
namespace {

// Turns what `work` throws, and what the validation layer or the reference driver said of it, into a verdict.
template <class Work>
Verdict guarded(Work work) {
  Verdict verdict;
  try {
    verdict = work();
  } catch (const UsageError&) {
    throw;
  } catch (const DeviceLost& lost) {
    verdict = failure(FailureKind::device_lost, lost.what());
  } catch (const PipelineRefused& refused) {
    verdict = failure(FailureKind::refused, refused.what());
  } catch (const std::exception& problem) {
    verdict = error_verdict(problem.what());
  }
  const DebugMessages messages = take_debug_messages();
  if (!messages.misuse.empty()) return error_verdict("invalid use of Vulkan: " + messages.misuse.front());
  if (verdict.status != Status::pass && !messages.errors.empty()) verdict.message += "\n" + messages.errors.back();
  return verdict;
}

}  // namespace

CaseRunner::CaseRunner(OpenDevice& device, const RunOptions& options, StageListener on_stage)
    : device_(&device), seed_(options.seed), strict_(options.strict), on_stage_(std::move(on_stage)) {
  if (!options.bundle.empty()) replayed_module_ = read_bundle(options.bundle).spirv;
}

CaseRunner::~CaseRunner() = default;

Verdict CaseRunner::run(const Case& test) {
  if (!test.unsupported.empty()) return unsupported_verdict(test.unsupported);
  changes_.clear();
  Verdict verdict = guarded([&] { return attempt(test); });
  if (strict_ && verdict.status == Status::pass && !verdict.warning.empty()) {
    verdict.status = Status::fail;
    verdict.kind = FailureKind::mismatch;
    verdict.message = verdict.warning + "\nthis is a warning, which --strict makes a failure";
  }
  if (test.family != nullptr && (verdict.kind == FailureKind::mismatch || verdict.kind == FailureKind::refused)) {
    verdict.message += fmt::format("\nrule: {}", test.family->traits.rule);
  }
  return verdict;
}

Verdict CaseRunner::attempt(const Case& test) {
  if (!test.query) return dispatch(test);
  on_stage_(Stage::starting_driver);
  const PhysicalDevice& device = device_->physical();
  on_stage_(Stage::querying);
  return test.query(device);
}

Verdict CaseRunner::dispatch(const Case& test) {
  const Dispatch work = timed(Phase::prepare, [&] {
    Random random(test.name, seed_);
    Dispatch prepared = test.prepare(random);
    require_sound(prepared);
    return prepared;
  });
  if (key_ != test.pipeline) {
    release_pipeline();
    on_stage_(Stage::starting_driver);
  }
  const LogicalDevice& device =
      device_->logical(enabled_features(*test.pipeline, device_->target().capabilities.features));
  std::unique_ptr<Executor>& executor = executors_[&device];
  if (!executor) executor = std::make_unique<Executor>(device);
  if (key_ != test.pipeline) build_pipeline(test.pipeline, device);
  if (pipeline_failure_) return *pipeline_failure_;

  std::vector<Bytes> frames = timed(Phase::prepare, [&] { return framed_buffers(work); });
  on_stage_(Stage::dispatching);
  executor->run(*pipeline_, work, frames);
  on_stage_(Stage::suite);
  const PhaseTimer timer(Phase::judge);
  Verdict verdict = judge(work, frames);
  if (verdict.status == Status::fail || (strict_ && !verdict.warning.empty())) {
    changes_ = changes_between(framed_buffers(work), frames);
  }
  return verdict;
}

void CaseRunner::build_pipeline(const std::shared_ptr<const Pipeline>& key, const LogicalDevice& device) {
  key_ = key;
  const Verdict verdict = guarded([&] {
    on_stage_(Stage::suite);
    const Spirv spirv =
        timed(Phase::glslang, [&] { return replayed_module_.empty() ? translate(*key) : replayed_module_; });
    const ModuleInfo info =
        timed(Phase::spirv_tools, [&] { return admit(spirv, *key, device_->target().capabilities); });
    on_stage_(Stage::creating_pipeline);
    pipeline_ = std::make_unique<ComputePipeline>(device, *key, spirv, info.binding_is_uniform);
    return Verdict{};
  });
  if (verdict.status != Status::pass) pipeline_failure_ = verdict;
}

void CaseRunner::release_pipeline() {
  if (pipeline_) on_stage_(Stage::destroying_pipeline);
  pipeline_.reset();
  pipeline_failure_.reset();
  key_.reset();
}

}  // namespace coopcheck
