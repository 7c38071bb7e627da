#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/feature.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/param.hpp"

namespace coopcheck {

// `compiled`: the driver created the pipeline, and nothing was dispatched.
// `disputed`: a case about which the specification is unclear went wrong. It keeps its kind and its message.
enum class Status : uint8_t { pass, fail, unsupported, skipped, error, compiled, disputed };
// `unstable`: under --repeat, the case both passed and failed.
enum class FailureKind : uint8_t { none, mismatch, refused, crash, timeout, device_lost, out_of_memory, unstable };
// `multiply`: a shader that does nothing else, so any failure is its entry's. `query`: it only asks the driver.
// `run`: no case but the runner's own result, such as a crash that no case repeats.
enum class Role : uint8_t { shader, multiply, query, run };

// The basic operations, from the ground up. A case has one if its shader does nothing else that is worth testing.
enum class BasicOperation : uint8_t { none, load, store, fill, component, arithmetic, conversion, multiply };

std::string_view name_of(Status status);
std::string_view name_of(FailureKind kind);  // Empty for `none`.
std::string_view name_of(Role role);
std::string_view name_of(BasicOperation operation);  // Empty for `none`.
std::optional<Status> status_named(std::string_view name);
std::optional<FailureKind> failure_kind_named(std::string_view name);
std::optional<Role> role_named(std::string_view name);
std::optional<BasicOperation> basic_operation_named(std::string_view name);
std::optional<Entry> entry_named(std::string_view name);

// The matrix that a picture shows. A large one has more elements than the picture has characters.
struct PicturedMatrix {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t wrong = 0;

  bool operator==(const PicturedMatrix&) const = default;
};

// What running one case showed. `message` and `warning` are for people: nothing is decided by them.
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
  std::string symptom;       // Of a crash: how the process ended, and in which step.
  std::string crash_site;    // The innermost frame; or all of them if that is in the C library, as for any abort.
  std::string driver_words;  // What the driver said as it refused, less the numbers that differ between shaders.
  std::string diagnosis;     // Of an error, the id of the rule that the application broke, such as a VUID.
  PicturedMatrix pictured;

  bool operator==(const Verdict&) const = default;
};

Verdict failure(FailureKind kind, std::string message);
inline Verdict mismatch(std::string message) { return failure(FailureKind::mismatch, std::move(message)); }
Verdict error_verdict(std::string message);
Verdict unsupported_verdict(std::string message);

// Takes the frames of a backtrace into `crash_site`, the innermost first.
void add_frame(Verdict& verdict, std::string_view frame);
// What must stay the same while a failure is reduced.
std::string symptom_of(const Verdict& verdict);

// The parts of "group.family/param/param".
inline std::string_view group_of(std::string_view name) { return name.substr(0, name.find('.')); }
inline std::string_view family_of(std::string_view name) { return name.substr(0, name.find('/')); }

// A fault from docs/findings.md that has made the same case fail in the same way on the same driver.
struct KnownFault {
  std::string title;                  // Empty if there is none.
  std::vector<std::string> versions;  // Those of the driver in which it was seen.
  bool is_same_version = false;       // Otherwise the failure only looks like it.
  std::string write_up;               // A path from the run's folder.

  bool operator==(const KnownFault&) const = default;
};

// One line of results.jsonl. It holds all that a report needs to know of its case; see describe_case().
struct Result {
  std::string device;  // The slug.
  std::string name;
  Verdict verdict;
  // False when this result should turn a job red: a new failure, an error, or a known failure that passed or changed.
  bool expected = true;
  double seconds = 0;
  Params params;
  std::string comment;    // Of a failure, what the baseline says above its line.
  bool is_flake = false;  // It is expected only because a list says that it comes and goes.

  std::string family{family_of(name)};
  Role role = group_of(name) == "run" ? Role::run : Role::shader;
  std::optional<Entry> entry;      // The multiply that it is evidence for.
  FeatureSet needs;                // Its family's.
  std::vector<std::string> rules;  // Their ids, the most specific first.
  std::string control;             // A family that does the same work without matrices.
  BasicOperation operation = BasicOperation::none;
  KnownFault known_fault;

  bool operator==(const Result&) const = default;
};

// The runner's own results cannot be selected, and no list excuses them: one line would excuse every later crash.
inline bool names_a_case(const Result& result) { return result.role != Role::run; }
inline bool has_shader(const Result& result) { return result.role == Role::shader || result.role == Role::multiply; }

}  // namespace coopcheck
