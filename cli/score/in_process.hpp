#pragma once

#include "framework/runner/session.hpp"
#include "reference/driver/engine/engine.hpp"

// The reference driver's interpreter on the calling thread, with no agent and no Vulkan in between.
namespace coopcheck {

// Null if the module could not be made, or the interpreter refuses it.
std::shared_ptr<const driver::Program> decoded(const Module& module, const Capabilities& device,
                                               const driver::Behaviour& behaviour);

// A case's dispatch, which can run again and again.
class RepeatedDispatch {
 public:
  RepeatedDispatch(const Case& test, const Capabilities& device, uint64_t seed);

  // Its first buffer starts gibibytes before its bytes. Only an agent makes room for that.
  [[nodiscard]] bool is_far() const { return dispatch_.lead_mebibytes != 0; }

  // What the judge says, or `error` after a diagnosis.
  Status run(const driver::Program& program, std::function<bool(size_t site)> goes_wrong);

 private:
  Dispatch dispatch_;
  driver::Robustness robustness_;
  std::vector<Bytes> initial_;
};

}  // namespace coopcheck
