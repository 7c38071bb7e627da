#pragma once

#include "cli/score/trial.hpp"
#include "reference/driver/engine/engine.hpp"

namespace coopcheck {

// As the reference driver would decode it. Null if the module could not be made, or the interpreter refuses it.
std::shared_ptr<const driver::Program> decoded(const Module& module, const Capabilities& device,
                                               const driver::Behaviour& behaviour);

// Which cases each fault can touch. A fault of the interpreter changes only the modules that meet its condition, and
// one of the API shows only in the cases that query the device.
struct Survey {
  std::map<std::string_view, std::vector<const Case*>> cases_by_fault;
  std::vector<const Case*> query_cases;
  std::set<std::string> broken_cases;  // The interpreter cannot take their modules.
};

// Also fills in the suite's modules.
Survey take_survey(Suite& suite, uint32_t jobs);

// A batch for each case, so that the first few come from every family, and from all over each.
std::vector<Batch> spread_over_families(std::vector<const Case*> cases);

}  // namespace coopcheck
