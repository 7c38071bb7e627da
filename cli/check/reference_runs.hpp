#pragma once

#include "cli/check/agreement.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/bundle_runner.hpp"

namespace coopcheck {

namespace driver {
struct Variation;
}

struct ReferenceRun {
  const driver::Variation* variation = nullptr;  // Null for the ordinary driver.
  uint32_t subgroup_size = 0;
  Verdict verdict;
  Contents contents;

  [[nodiscard]] bool changes_rounding() const;
  [[nodiscard]] std::string in_words() const;
};

// The reference driver as `device`: on this machine, and without what the user has planted in the driver under test.
class ReferenceDriver {
 public:
  ReferenceDriver(const Capabilities& device, double timeout_seconds, bool watches_buffers = false);

  // First as it is, and if that passes, under each legal variation and with each subgroup size that the device may
  // choose.
  std::vector<ReferenceRun> runs_of(Bundle bundle);

 private:
  os::TemporaryFolder folder_;
  Target target_;
  std::map<const driver::Variation*, BundleRunner> runners_;
};

}  // namespace coopcheck
