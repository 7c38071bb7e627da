#include "framework/runner/session.hpp"

#include <fmt/format.h>

#include "framework/files/text.hpp"
#include "framework/judge/judge.hpp"
#include "framework/judge/soundness.hpp"
#include "framework/model/rate.hpp"
#include "framework/os/os.hpp"
#include "framework/os/phases.hpp"
#include "framework/runner/layer_faults.hpp"
#include "framework/shader/module.hpp"

namespace coopcheck {
namespace {

using namespace protocol;

// Dispatches are sent ahead of their answers, so that a slow link costs no round trip a case. The host holds this much
// of each thread's data meanwhile.
constexpr size_t most_cases_ahead = 64;
constexpr size_t most_bytes_ahead = size_t{4} << 20U;

size_t memory_of(const Dispatch& dispatch) {
  constexpr size_t bytes_a_checked_element = 32;
  size_t bytes = 0;
  for (const Buffer& buffer : dispatch.buffers) {
    bytes += buffer.bytes.size();
    for (const Check& check : buffer.checks) bytes += bytes_a_checked_element * check.addresses.values.size();
  }
  return bytes;
}

// Turns a mistake of coopcheck's own into a verdict.
template <class Work>
Verdict guarded(Work work) {
  try {
    return work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& problem) {
    return error_verdict(problem.what());
  }
}

CreatePipeline request_for(const Module& module, const Capabilities& device) {
  const Pipeline& key = *module.pipeline;
  CreatePipeline request{.features = enabled_features(key, device.features),
                         .spirv = *module.spirv,
                         .required_subgroup_size = key.required_subgroup_size,
                         .allow_varying_subgroup_size = key.allow_varying_subgroup_size,
                         .require_full_subgroups = key.require_full_subgroups,
                         .route = key.route,
                         .compute_queue = key.compute_queue,
                         .pushed_bytes = module.info.push_range()};
  for (const auto& [number, is_uniform] : module.info.binding_is_uniform)
    request.bindings.push_back({number, is_uniform});
  for (const auto& [id, value] : key.specialization) request.specialization.push_back({id, value});
  return request;
}

void add_rate(Verdict& verdict, const Timing& timing, const Timings& timings, const Identity& device) {
  const double seconds = timings.seconds.empty() ? 0 : rate_of(timings.seconds, "").median;
  if (seconds == 0) {
    verdict.message = "no rate was measured, since the device's clock did not move";
  } else if (!clocks_agree(seconds, timings.least_seconds, timings.most_seconds, device.simulated())) {
    verdict.message = fmt::format(
        "no rate was measured, since the device's clock showed {:.3g} s for a dispatch that took {:.3g} to {:.3g} s",
        seconds, std::max(timings.least_seconds, 0.0), timings.most_seconds);
  } else {
    std::vector<double> rates;
    for (const double each : timings.seconds) {
      if (each > 0) rates.push_back(1e-12 * static_cast<double>(timing.operations_a_turn) * timings.turns / each);
    }
    verdict.measurements[timing.key] = text_of(rate_of(std::move(rates), timing.unit));
  }
}

Outcome outcome_of_changes(const Dispatch& dispatch, const std::vector<Patch>& changes) {
  Outcome outcome{.frames = framed_buffers(dispatch),
                  .changed_anything = !std::ranges::all_of(changes, &Bytes::empty, &Patch::bytes)};
  if (changes.size() != outcome.frames.size()) throw Malformed("a message has the wrong number of buffers");
  for (size_t i = 0; i < changes.size(); ++i) apply_patch(changes[i], outcome.frames[i]);
  outcome.verdict = guarded([&] { return judge(dispatch, outcome.frames); });
  return outcome;
}

// No rule fixes the order of a list.
Capabilities in_order(Capabilities device) {
  std::ranges::sort(device.entries);
  std::ranges::sort(device.flexible_entries);
  std::ranges::sort(device.nv_entries);
  std::ranges::sort(device.unknown_entries);
  for (Properties2Query& query : device.properties2) std::ranges::sort(query.entries);
  return device;
}

class RemoteDevice : public PhysicalDevice {
 public:
  RemoteDevice(const Capabilities& capabilities, std::function<RawEntries(const EntryQuery&)> ask)
      : capabilities_(&capabilities), ask_(std::move(ask)) {}
  [[nodiscard]] const Capabilities& capabilities() const override { return *capabilities_; }
  [[nodiscard]] RawEntries list(const EntryQuery& query) const override { return ask_(query); }

 private:
  const Capabilities* capabilities_;
  std::function<RawEntries(const EntryQuery&)> ask_;
};

}  // namespace

Module module_for(const std::shared_ptr<const Pipeline>& pipeline, const Capabilities& device,
                  std::shared_ptr<const Spirv> given) {
  Module module{pipeline, std::move(given)};
  const Verdict verdict = guarded([&] {
    if (!module.spirv)
      module.spirv = std::make_shared<Spirv>(timed(Phase::glslang, [&] { return translate(*pipeline); }));
    module.info = timed(Phase::spirv_tools, [&] { return admit(*module.spirv, *pipeline, device); });
    return Verdict{};
  });
  if (verdict.status != Status::pass) module.error = verdict;
  return module;
}

struct Session::Sent {
  Dispatch dispatch;
  std::optional<Verdict> verdict;  // If nothing was sent.
};

Session::Session(const Target& target, const RunOptions& options, std::function<bool()> wants_to_stop, OnPrint on_print)
    : target_(&target),
      options_(&options),
      connection_(options, std::move(wants_to_stop), std::move(on_print)),
      threads_(options.jobs + 1) {
  connection_.send({.body = open_request(target.source, options)});
  connection_.send({.body = Describe{target.index}});
}

// The cases were chosen from the listing, and must not reach a driver that now says otherwise.
void Session::await_device() {
  const std::scoped_lock lock(mutex_);
  if (is_open_) return;
  const auto require = [&](bool holds, const char* otherwise, const Answer& answer) {
    if (!holds) connection_.end({mismatch(otherwise), Stage::starting, answer.remarks});
  };
  Answer opened = connection_.receive(control_thread);
  const std::vector<Identity> devices = content_of<Devices>(opened).identities;
  require(target_->index < devices.size() && devices[target_->index] == target_->capabilities.identity,
          "the device has gone since it was listed", opened);
  Answer described = connection_.receive(control_thread);
  require(described.problem == Problem::none &&
              in_order(content_of<Description>(described).capabilities) == in_order(target_->capabilities),
          "the driver advertises other capabilities in this process than in the one that listed it", described);
  is_open_ = true;
}

void Session::run(uint32_t thread, const Module& module, std::span<const Case* const> cases, bool keep_pipeline,
                  const Deliver& deliver) {
  try {
    await_device();
    if (module.pipeline) return run_dispatches(thread, module, cases, keep_pipeline, deliver);
    for (const Case* test : cases) deliver(run_query(thread, *test));
  } catch (AgentEnded& ended) {
    if (ended.verdict.status == Status::fail) ended.verdict = with_remarks(ended.verdict, ended.remarks);
    throw;
  } catch (const Malformed& malformed) {
    throw UsageError(std::string("what comes from the agent cannot be read: ") + malformed.what());
  }
}

CompiledCode Session::compiled_code_of(const Module& module) {
  await_device();
  CreatePipeline request = request_for(module, target_->capabilities);
  request.route = Route::pipeline;
  request.describes_code = true;
  connection_.send({1, std::move(request)});
  Answer answer = connection_.receive(1);
  return answer.problem == Problem::none ? content_of<CompiledCode>(answer) : CompiledCode{};
}

Outcome Session::run_query(uint32_t thread, const Case& test) {
  const os::WorkingOn working_on(test.name);
  std::vector<Remark> remarks;
  const RemoteDevice device(target_->capabilities, [&](const EntryQuery& query) {
    connection_.send({thread, query});
    Answer answer = connection_.receive(thread);
    remarks.insert(remarks.end(), answer.remarks.begin(), answer.remarks.end());
    auto raw = content_of<RawEntries>(answer);
    if (raw.entries.size() != query.room) throw UsageError("the agent's answer does not fit the query");
    return raw;
  });
  const Verdict verdict = guarded([&] { return test.query(device); });
  return {with_remarks(verdict, remarks)};
}

void Session::run_dispatches(uint32_t thread, const Module& module, std::span<const Case* const> cases,
                             bool keep_pipeline, const Deliver& deliver) {
  auto& [pipeline, creation, printed_before] = threads_.at(thread);
  if (pipeline != module.pipeline) {
    if (pipeline) connection_.send({thread, DestroyPipeline{}}), connection_.receive(thread);
    printed_before = connection_.printed_bytes();
    connection_.send({thread, request_for(module, target_->capabilities)});
    pipeline = module.pipeline;
    creation.reset();
  }
  std::deque<Sent> ahead;
  size_t bytes_ahead = 0;
  for (size_t done = 0; done < cases.size(); ++done) {
    while (done + ahead.size() < cases.size() && ahead.size() < most_cases_ahead && bytes_ahead < most_bytes_ahead) {
      const bool is_futile = options_->compile_only || (creation && creation->status != Status::pass);
      ahead.push_back(is_futile ? Sent{.verdict = Verdict{Status::compiled}}
                                : send_dispatch(thread, *cases[done + ahead.size()]));
      bytes_ahead += memory_of(ahead.back().dispatch);
      if (done + ahead.size() == cases.size() && !keep_pipeline) connection_.send({thread, DestroyPipeline{}});
    }
    if (!creation) creation = verdict_of(connection_.receive(thread));
    const os::WorkingOn working_on(cases[done]->name);
    Outcome outcome = judge_dispatch(thread, ahead.front());
    if (creation->status != Status::pass) outcome = {*creation};
    if (outcome.verdict != Verdict{}) outcome.log = connection_.printed_since(printed_before);
    bytes_ahead -= memory_of(ahead.front().dispatch);
    ahead.pop_front();
    // Within the last case, so that a crash here has a case to be charged to.
    if (done + 1 == cases.size() && !keep_pipeline) {
      connection_.receive(thread);
      pipeline.reset();
    }
    deliver(std::move(outcome));
  }
}

Session::Sent Session::send_dispatch(uint32_t thread, const Case& test) {
  const os::WorkingOn working_on(test.name);
  const PhaseTimer timer(Phase::prepare);
  Sent sent;
  const Verdict verdict = guarded([&] {
    Random random(test.name, options_->seed);
    const Dispatch& work = sent.dispatch = test.prepare(random);
    if (!work.only_observes) require_sound(work);
    RunDispatch request{
        {}, work.push_constants, work.addresses, work.workgroups, work.lead_mebibytes, work.timing.has_value()};
    for (const Buffer& each : work.buffers)
      request.buffers.push_back(image_of(each.name, each.bytes, each.descriptor_offset));
    connection_.send({thread, std::move(request)});
    return Verdict{};
  });
  if (verdict.status != Status::pass) sent.verdict = verdict;
  return sent;
}

Outcome Session::judge_dispatch(uint32_t thread, const Sent& sent) {
  if (sent.verdict) return {*sent.verdict};
  Answer answer = connection_.receive(thread);
  if (answer.problem != Problem::none) return {verdict_of(answer)};
  const PhaseTimer timer(Phase::judge);
  const auto [changes, timings, timed_changes] = content_of<Changes>(answer);
  Outcome outcome = outcome_of_changes(sent.dispatch, changes);
  for (size_t i = 0; i < timed_changes.size() && outcome.verdict.status == Status::pass; ++i) {
    outcome = outcome_of_changes(sent.dispatch, timed_changes[i]);
    if (outcome.verdict.status == Status::fail)
      outcome.verdict.message += "\nthis was a timed dispatch, and an untimed one was right";
  }
  outcome.verdict = with_remarks(std::move(outcome.verdict), answer.remarks);
  if (outcome.verdict.status == Status::pass && sent.dispatch.timing)
    add_rate(outcome.verdict, *sent.dispatch.timing, timings, target_->capabilities.identity);
  if (outcome.verdict.status == Status::pass && outcome.verdict.warning.empty()) outcome.frames.clear();
  for (const Remark& remark : answer.remarks) outcome.remarks.push_back(remark.id);
  return outcome;
}

Verdict Session::verdict_of(const Answer& answer) const {
  if (answer.problem == Problem::invalid) return error_verdict(answer.message);
  if (answer.problem == Problem::unable) return unsupported_verdict(answer.message);
  const bool was_refused = answer.problem == Problem::refused;
  return with_remarks(was_refused ? failure(FailureKind::refused, answer.message) : Verdict{}, answer.remarks);
}

Verdict Session::with_remarks(Verdict verdict, const std::vector<Remark>& remarks) const {
  std::string last_error;
  for (const Remark& remark : remarks) {
    const auto& [is_misuse, id, text] = remark;
    if (is_known_layer_fault(target_->layer_version, remark)) continue;
    if (!is_misuse) {
      last_error = "\n" + text;
    } else {
      const std::string prefix = text.find(id) == std::string::npos ? id + ": " : "";
      return {.status = Status::error,
              .message = fmt::format("invalid use of Vulkan: {}{}", prefix, text),
              .diagnosis = id};
    }
  }
  if (verdict.status != Status::pass) verdict.message += last_error;
  if (verdict.kind == FailureKind::refused) verdict.driver_words = without_digits(last_error);
  return verdict;
}

}  // namespace coopcheck
