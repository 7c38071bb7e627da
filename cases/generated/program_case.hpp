#pragma once

#include "cases/generated/print.hpp"
#include "framework/model/family.hpp"

// What a driver gets of a valid program.
namespace coopcheck::generator {

Pipeline pipeline_of(const Capabilities& device, const Program& program, const Listing& listing);
Dispatch dispatch_of(const Program& program, Random& random);

}  // namespace coopcheck::generator
