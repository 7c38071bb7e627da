#pragma once

#include <vector>

#include "reports/device_results.hpp"

namespace coopcheck {

// A fault of a basic operation. If u8 multiplies are wrong, so is every kernel that multiplies u8.
struct BasicFault {
  ResultList own;
  ResultList folded;  // The failures of other cases that use the operation on the same type.
};

// Takes the faults of basic operations out of `failures`, which are all of one kind, and leaves the rest.
std::vector<BasicFault> take_basic_faults(ResultList& failures, const DeviceResults& part);

}  // namespace coopcheck
