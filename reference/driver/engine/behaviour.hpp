#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck::driver {

// A planted fault, or a legal variation.
struct Trait {
  std::string_view name;
  std::string_view group;  // The group of families that it concerns, such as "khr" or "query".
  std::string_view description;
  bool needs_strict = false;  // A fault that only --strict can catch; a variation that --strict would reject.
};

// These include the traits of the API, which the ICD implements itself and asks about by name.
std::span<const Trait> all_faults();
std::span<const Trait> all_variations();

// The rule of a survey's diagnoses. Their message is a list of names, separated by commas.
inline constexpr std::string_view survey_rule = "coopcheck-survey";
// The id of the message that says that a planted fault led to a diagnosis, at which the dispatch was abandoned.
inline constexpr std::string_view abandoned_rule = "coopcheck-abandoned";

// Gets a diagnosis in place of its being thrown.
using Hear = std::function<void(const std::string& rule, const std::string& message)>;

struct Site;
struct Style;

// Whether each value carries a bound, and what an atomic's result then is.
enum class Tracking : uint8_t { none, atomics_as_run, atomics_open };

// How the driver departs from an ordinary, precise and correct device.
struct Behaviour {
  std::vector<std::string_view> faults;  // They point into the tables above.
  std::vector<std::string_view> variations;
  // No fault is planted and no dispatch runs: each draws a diagnosis that lists the faults that would strike its
  // module.
  bool survey = false;
  // If it is set, this gets each violation after which the engine can go on. A dispatch goes on after any: with the
  // next instruction if that is safe, and else with the next workgroup.
  Hear keep_going;
  // If it is set, `keep_going` gets only these rules, once each. Any other violation is thrown, and so is any after
  // which the next instruction cannot run.
  std::optional<std::vector<std::string>> allowed;
  bool watches_buffers = false;  // For races, as it does shared memory.
  Tracking tracking = Tracking::none;
  std::function<void(Style&)> restyle;  // It comes before the variations.
  // If it is set, this gets each SPIR-V instruction of a function just after it was decoded, and may change it.
  std::function<void(Site&)> on_site;

  // Each argument is a list of names, separated by commas. An unknown one throws UsageError, which lists the known.
  static Behaviour parse(std::string_view fault_names, std::string_view variation_names);

  [[nodiscard]] bool has_fault(std::string_view name) const;
  [[nodiscard]] bool has_variation(std::string_view name) const;
};

}  // namespace coopcheck::driver
