#pragma once

#include "framework/model/result.hpp"

namespace coopcheck {

// What must stay the same while a failure is reduced. A crash's first line has the signal and the driver's step.
inline std::string symptom_of(const Verdict& verdict) {
  if (verdict.kind == FailureKind::crash) return verdict.message.substr(0, verdict.message.find('\n'));
  return std::string(verdict.status == Status::fail ? name_of(verdict.kind) : name_of(verdict.status));
}

// The frames in a crash's message, or nothing.
inline std::string_view backtrace_of(const Verdict& verdict) {
  const std::string_view text = verdict.message;
  const std::string_view rest = text.substr(std::min(text.rfind("\nbacktrace:\n"), text.size()));
  return rest.substr(0, std::min(rest.find("\nrule: "), rest.find("\ndisputed: ")));
}

}  // namespace coopcheck
