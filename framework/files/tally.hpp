#pragma once

#include <cstdint>

#include "framework/model/result.hpp"

namespace coopcheck {

// Counts of results. Each is in exactly one of the first eight.
struct Tally {
  uint64_t passed = 0;
  uint64_t failed = 0;  // Failures that no baseline expects.
  uint64_t known_failures = 0;
  uint64_t unsupported = 0;
  uint64_t skipped = 0;
  uint64_t errors = 0;
  uint64_t compiled = 0;
  uint64_t disputed = 0;
  uint64_t warnings = 0;    // Those of `passed` that carry a warning.
  uint64_t unexpected = 0;  // Of any status.

  void add(const Result& result);
  void add(const Tally& other);
  [[nodiscard]] uint64_t failures() const { return failed + known_failures; }
  [[nodiscard]] uint64_t judged() const { return passed + compiled + disputed + failures(); }
  [[nodiscard]] uint64_t total() const { return judged() + unsupported + skipped + errors; }
  bool operator==(const Tally&) const = default;
};

inline bool is_known_failure(const Result& result) { return result.verdict.status == Status::fail && result.expected; }
// An error is unexpected whatever its `expected` says.
inline bool is_unexpected(const Result& result) { return !result.expected || result.verdict.status == Status::error; }

}  // namespace coopcheck
