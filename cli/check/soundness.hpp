// What the reference driver's runs say of a shader.
#pragma once

#include "cli/check/reference_runs.hpp"

namespace coopcheck {

struct Finding {
  int code = exit_code::success;
  std::string text;
};

// Why no driver can be judged by `dispatch`'s expected values, if any run failed or would not meet them.
std::optional<Finding> objection_to(const Dispatch& dispatch, const std::vector<ReferenceRun>& runs,
                                    const Spirv& module);

// Gives the bundle new expected values, and says what the policy is; or else says why it cannot.
Finding remake_expected(Bundle& bundle, ReferenceDriver& reference, const std::optional<Tolerance>& tolerance = {});

}  // namespace coopcheck
