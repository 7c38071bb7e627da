#pragma once

#include <optional>

#include "framework/model/dispatch.hpp"

// What a driver must give for a shader that has no oracle, from what the reference driver gives.
namespace coopcheck {

using Contents = std::vector<Bytes>;  // Of each buffer, after a dispatch.

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

struct Agreement {
  Dispatch dispatch;
  std::vector<std::string> policy;  // A line for each check, for people.
};

// Of the checks in `given`, only the addresses and types count. `plain` is from the ordinary reference driver, and
// `rounded` from its legal variations of float arithmetic. `tolerance` replaces the bounds that those suggest.
Agreement agreement_of(const Dispatch& given, const Contents& plain, const std::vector<Contents>& rounded,
                       const std::optional<Tolerance>& tolerance);

}  // namespace coopcheck
