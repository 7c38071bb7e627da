#pragma once

#include "cli/check/expected.hpp"
#include "framework/model/run.hpp"

namespace coopcheck {

struct Finding {
  int code = exit_code::success;
  std::string text;
};

inline Finding no_verdict(const std::string& why) { return {exit_code::broken, "NO VERDICT: " + why}; }

// Whether what a driver wrote meets these expected values.
using Accepts = std::function<bool(const Dispatch&)>;

struct Terms {
  double timeout_seconds = 60;
  std::optional<Tolerance> tolerance;
  bool watches_buffers = true;
  uint64_t most_work = 300'000'000;  // Of one run, beyond which workgroups are sampled. It takes about a second.
  uint32_t least_sample = 8;
  uint32_t jobs = 1;
  Fingerprint fingerprint;
  // These two are for a dispatch that a driver has already run. If it agrees with the first way, no other is tried.
  std::vector<Location> locations;
  Accepts accepts;
};

// What the interpreter says of a bundle's shader: whether it is sound with this data, and what a driver must then give.
class Examination {
 public:
  // The bundle must fit the device, which must outlive this.
  Examination(Bundle bundle, const Capabilities& device, Terms terms);
  Examination(const Examination&) = delete;
  Examination& operator=(const Examination&) = delete;
  ~Examination() = default;

  // Why no driver can be judged. Its code is `success` if one can, and only then may the rest be used.
  [[nodiscard]] const Finding& objection() const { return objection_; }
  // With the expected values.
  [[nodiscard]] const Bundle& bundle() const { return bundle_; }
  [[nodiscard]] const std::vector<Judged>& coverage() const { return coverage_; }
  // What was sought, allowed and judged, a line each.
  [[nodiscard]] std::string account() const;
  [[nodiscard]] bool is_sound_throughout() const { return allowed_.empty() && sample().empty(); }
  [[nodiscard]] const std::map<std::string, std::string>& allowed() const { return allowed_; }
  [[nodiscard]] uint64_t workgroups() const { return interpreter_.workgroups(); }
  [[nodiscard]] const std::vector<std::array<uint32_t, 3>>& sample() const { return interpreter_.sample(); }
  [[nodiscard]] bool workgroups_communicate() const { return interpreter_.has_buffer_atomics(); }
  [[nodiscard]] bool depends_on_layout() const { return depends_on_layout_; }
  [[nodiscard]] bool may_be_compiled() const {
    return interpreter_.has_compiled() || objection_.code == exit_code::broken;
  }
  [[nodiscard]] bool has_harmful_race() const { return has_harmful_race_; }

  // For a driver that misses the expected values: takes those of another legal way that it meets, if there is one.
  // Otherwise, the expected values become as wide as still rejects it.
  bool excuse(const Accepts& accepts);
  // For a bundle that any device must pass: covers the usual orders of summation.
  void cover_all_sums();

  // For a case of the suite: why its own expected values cannot judge a driver, if any legal way misses them.
  static Finding objection_to_own_values(const Bundle& bundle, const Dispatch& own, const Capabilities& device,
                                         const Terms& terms);

 private:
  struct Departure {
    Way way;
    Contents contents;
  };

  Finding examine();
  Finding find_departures(std::vector<Departure>& departures);
  Finding blame(const std::vector<Departure>& departures);
  [[nodiscard]] std::optional<Interpreted> bounded(Way way) const;
  bool has_kept_halves(const Accepts& accepts);
  void take(Interpreted run);
  [[nodiscard]] Finding objection_to_coverage() const;

  Bundle bundle_;
  const Capabilities* device_;
  Terms terms_;
  Interpreter interpreter_;
  driver::Tracking tracking_ = driver::Tracking::atomics_as_run;
  bool has_atomics_ = false;
  bool has_harmful_race_ = false;
  bool depends_on_layout_ = false;
  std::map<std::string, std::string> allowed_;
  std::vector<std::string> notes_;
  Contents plain_;
  Elements elements_;
  bool ignores_the_rest_ = false;
  std::vector<Judged> coverage_;
  Finding objection_;
};

// The rules after which a shader can do a real device no harm.
std::span<const std::string_view> allowable_rules();

}  // namespace coopcheck
