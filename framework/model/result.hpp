#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "framework/model/param.hpp"

namespace coopcheck {

// `compiled`: the driver created the pipeline, and nothing was dispatched.
enum class Status : uint8_t { pass, fail, unsupported, skipped, error, compiled };
// `unstable`: under --repeat, the case both passed and failed.
enum class FailureKind : uint8_t { none, mismatch, refused, crash, timeout, device_lost, out_of_memory, unstable };

std::string_view name_of(Status status);
std::string_view name_of(FailureKind kind);  // Empty for `none`.
std::optional<Status> status_named(std::string_view name);
std::optional<FailureKind> failure_kind_named(std::string_view name);

// What running one case showed.
struct Verdict {
  Status status = Status::pass;
  FailureKind kind = FailureKind::none;
  std::string message;
  std::string warning;
  // Behaviour that the specification leaves open: reported in the capability file, never judged.
  std::map<std::string, std::string> measurements;
  // Of a mismatch, the first wrong matrix: a line for each row, with # for a wrong element and . for a right one.
  std::string picture;
  // Of a failure, its replayable bundle, as a path from the run's folder.
  std::string bundle;

  bool operator==(const Verdict&) const = default;
};

Verdict failure(FailureKind kind, std::string message);
inline Verdict mismatch(std::string message) { return failure(FailureKind::mismatch, std::move(message)); }
// The driver failed a case about which the specification is unclear. That passes with a warning, and keeps its kind.
inline bool is_disputed(const Verdict& verdict) {
  return verdict.status == Status::pass && verdict.kind != FailureKind::none;
}
Verdict error_verdict(std::string message);
Verdict unsupported_verdict(std::string message);

// One line of results.jsonl.
struct Result {
  std::string device;  // The slug.
  std::string name;
  Verdict verdict;
  // False when this result should turn a job red: a new failure, an error, or a known failure that passed or changed.
  bool expected = true;
  double seconds = 0;
  Params params;        // The case's. Release 0.1.0 wrote none.
  std::string comment;  // Of a failure, what the baseline says above its line.

  bool operator==(const Result&) const = default;
};

// The parts of "group.family/param/param".
inline std::string_view group_of(std::string_view name) { return name.substr(0, name.find('.')); }
inline std::string_view family_of(std::string_view name) { return name.substr(0, name.find('/')); }

}  // namespace coopcheck
