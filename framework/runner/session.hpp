#pragma once

#include "framework/model/family.hpp"
#include "framework/runner/connection.hpp"
#include "framework/runner/targets.hpp"
#include "framework/shader/module_info.hpp"

namespace coopcheck {

// What running a case gave.
struct Outcome {
  Verdict verdict;
  double seconds = 0;
  std::shared_ptr<const Spirv> module;
  std::vector<Bytes> frames;             // What came back, if that is a failure or draws a warning.
  std::vector<std::string> remarks;      // The ids of what the driver and its layers said.
  std::optional<bool> changed_anything;  // Of a dispatch that came back.
  std::string log;       // What the agent printed since the pipeline was asked for, if the case did not simply pass.
  std::string disputed;  // Both readings, if the specification is unclear about this outcome.
};

// A pipeline's shader, ready for the driver.
struct Module {
  std::shared_ptr<const Pipeline> pipeline;
  std::shared_ptr<const Spirv> spirv;
  ModuleInfo info;
  std::optional<Verdict> error;  // If coopcheck could not make it.
};

// `given`, unless it is null, stands in for the pipeline's shader.
Module module_for(const std::shared_ptr<const Pipeline>& pipeline, const Capabilities& device,
                  std::shared_ptr<const Spirv> given = nullptr);

// An agent with the target's device open. It runs cases and judges them, and has no policy for when the agent ends.
class Session {
 public:
  using Deliver = std::function<void(Outcome)>;

  Session(const Target& target, const RunOptions& options, std::function<bool()> wants_to_stop, OnPrint on_print = {});

  // The cases share the module, or are all queries. Each outcome is delivered in order. Throws AgentEnded, and then the
  // first case without an outcome is the one that the driver was at.
  void run(uint32_t thread, const Module& module, std::span<const Case* const> cases, bool keep_pipeline,
           const Deliver& deliver);
  // Compiles the module once more, to hear what the driver made of it. Throws AgentEnded.
  protocol::CompiledCode compiled_code_of(const Module& module);

  Connection& connection() { return connection_; }

 private:
  struct Thread {
    std::shared_ptr<const Pipeline> pipeline;
    std::optional<Verdict> verdict;  // On its creation, once that has been heard.
    size_t printed_before = 0;
  };
  struct Sent;

  void await_device();
  void run_dispatches(uint32_t thread, const Module& module, std::span<const Case* const> cases, bool keep_pipeline,
                      const Deliver& deliver);
  Outcome run_query(uint32_t thread, const Case& test);
  Sent send_dispatch(uint32_t thread, const Case& test);
  Outcome judge_dispatch(uint32_t thread, const Sent& sent);
  [[nodiscard]] Verdict verdict_of(const protocol::Answer& answer) const;
  [[nodiscard]] Verdict with_remarks(Verdict verdict, const std::vector<protocol::Remark>& remarks) const;

  const Target* target_;
  const RunOptions* options_;
  Connection connection_;
  std::mutex mutex_;
  bool is_open_ = false;
  std::vector<Thread> threads_;
};

}  // namespace coopcheck
