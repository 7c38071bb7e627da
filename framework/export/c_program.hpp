#pragma once

#include "framework/bundle/bundle_file.hpp"

namespace coopcheck {

// One C file that runs the bundle and needs only Vulkan: program.c, between a comment and the bundle's data.
// Throws UsageError if the bundle is invalid, or needs what that program cannot do.
std::string c_program_of(const Bundle& bundle);

}  // namespace coopcheck
