#pragma once

#include <stdexcept>

namespace coopcheck {

// The user's input or environment is at fault. The message is shown as it is, and the exit code is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// coopcheck or its toolchain is at fault. The case ends as `error`, which is never charged to the driver.
struct SuiteError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace coopcheck
