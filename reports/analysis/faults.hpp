#pragma once

#include "reports/device_results.hpp"

namespace coopcheck {

// Results of one device that are likely to have one cause: failures, or results that are unexpected in another way.
struct Fault {
  struct Share {
    std::string_view family;
    size_t count = 0;
    std::string common;  // As common_ground gives it.
  };

  ResultList results;  // Sorted by name.
  std::vector<Share> shares;
  const Result* example = nullptr;

  [[nodiscard]] bool is_known() const { return is_known_failure(*example); }
};

// The new ones come first, and then the larger.
std::vector<Fault> faults_of(const DeviceResults& part);

// The first line of the baseline's comment, or else such as "crash in khr.values and 2 more families". It is printable.
std::string title_of(const Fault& fault);
// The rest of that comment.
std::vector<std::string> remarks_on(const Fault& fault);
// "3 new failures", "1 known failure", "2 unexpected results".
std::string size_of(const Fault& fault);

}  // namespace coopcheck
