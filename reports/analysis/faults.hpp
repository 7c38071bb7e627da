#pragma once

#include <string>
#include <vector>

#include "reports/device_results.hpp"

namespace coopcheck {

// Results of one device that are likely to have one cause: failures, or results that are unexpected in another way.
struct Fault {
  struct Share {
    std::string_view family;
    ResultList results;      // Sorted by name.
    std::string common;      // As common_ground gives it.
    bool is_folded = false;  // Its cases only use the basic operation that fails.
  };

  // The baseline's comment, a known fault's title, or such as "mismatch in loads of s8_b". It is printable, and no
  // other fault of the device has it.
  std::string title;
  std::vector<Share> shares;  // The folded ones come last.
  const Result* example = nullptr;

  [[nodiscard]] ResultList results() const;
  // Whether the lists expect its failures.
  [[nodiscard]] bool is_known() const { return is_known_failure(*example); }
  // Whether they match a fault that coopcheck has on record.
  [[nodiscard]] bool is_on_record() const { return !example->known_fault.title.empty(); }
};

// In the order in which to mend them: new ones that match nothing come first, from loads and stores upwards.
std::vector<Fault> faults_of(const DeviceResults& part);

// The baseline's comment, after its first line.
std::vector<std::string> remarks_on(const Fault& fault);

// "3 new failures", "1 known failure", "2 unexpected results".
std::string size_of(const Fault& fault);

}  // namespace coopcheck
