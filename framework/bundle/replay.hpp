#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/family.hpp"
#include "framework/shader/module_info.hpp"

namespace coopcheck {

struct InvalidBundle : UsageError {
  using UsageError::UsageError;
};

// What its module asks of a device, once specialized. Throws InvalidBundle if that is invalid, or lacks a buffer.
ModuleInfo checked_module(const Bundle& bundle);

// Throws UsageError for a recorded bundle, whose expected values a correct driver need not give.
void require_bounds(const Bundle& bundle);

// Why the device cannot run it, or nothing. Throws UsageError if its module is invalid.
std::string misfit_of(const Bundle& bundle, const Capabilities& device);
// The same, and it gives the pipeline what it needs on this device.
std::string fit_to(Bundle& bundle, const Capabilities& device);

// The bundle as a case of no family, which is unsupported if it does not fit the device. Its pipeline must be built
// from the bundle's module. Throws UsageError if that module is invalid.
Case replayed_case(Bundle bundle, const Capabilities& device);

}  // namespace coopcheck
