#pragma once

#include <map>

#include "reports/analysis/evidence.hpp"

// Whether a device conforms, by extension and by rule.
namespace coopcheck {

inline constexpr std::string_view not_conformance =
    "These verdicts are coopcheck's own. They are not Khronos conformance.";

enum class Standing : uint8_t {
  not_advertised,
  does_not_apply,
  not_tested,
  compiled_only,
  no_failure,
  known_failures,
  new_failures
};
std::string_view name_of(Standing standing);

struct ExtensionVerdict {
  std::string_view extension;
  Standing standing = Standing::not_advertised;
  Tally tally;
  size_t rules_checked = 0;
  size_t rules_that_apply = 0;
  bool lacks_features = false;  // It has features for matrices, and the device has none of them.
};
// Such as "2 new, 5 known; 61 of 70 rules checked". It may be empty.
std::string details_of(const ExtensionVerdict& verdict);

struct RuleVerdict {
  ResultList results;
  std::string reason;   // Why no case checked it, if none did.
  bool applies = true;  // False if the device can run none of its cases.
};

struct Verdicts {
  std::vector<ExtensionVerdict> extensions;
  std::map<std::string_view, RuleVerdict> rules;     // By id, those of the device's list.
  std::map<const Result*, std::string_view> blamed;  // The extension that each failure counts against.
};

// A pass counts for all rules of its case. A failure counts against one extension, which is not the one that others
// build on if there is a choice, and against the case's first rule of that extension.
Verdicts verdicts_of(const DeviceResults& part, const Evidence& evidence);

// "full tier", or with what narrows it: "quick tier, filtered, shard 1 of 4".
std::string scope_of(const RunOptions& options);

}  // namespace coopcheck
