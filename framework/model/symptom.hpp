#pragma once

#include "framework/model/result.hpp"

namespace coopcheck {

// What must stay the same while a failure is reduced. A crash's first line has the signal and the driver's step.
inline std::string symptom_of(const Verdict& verdict) {
  if (verdict.kind == FailureKind::crash) return verdict.message.substr(0, verdict.message.find('\n'));
  return std::string(verdict.status == Status::fail ? name_of(verdict.kind) : name_of(verdict.status));
}

// The innermost frame in a crash's message; or all of them, if that is in the C library, as for any abort. Or nothing.
inline std::string_view crash_site_of(const Verdict& verdict) {
  constexpr std::string_view heading = "\nbacktrace:\n  ";
  const size_t start = verdict.message.rfind(heading);
  if (start == std::string::npos) return {};
  const std::string_view frames = std::string_view(verdict.message).substr(start + heading.size());
  size_t end = frames.find('\n');
  while (frames.starts_with("libc.") && end != std::string::npos && frames.substr(end).starts_with("\n  ")) {
    end = frames.find('\n', end + 1);
  }
  return frames.substr(0, end);
}

}  // namespace coopcheck
