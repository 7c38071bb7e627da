#pragma once

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"

namespace coopcheck::generator {

// The entries that programs are written for: those of subgroup scope that GLSL can spell as they are.
std::vector<Entry> usable_entries(const Capabilities& device);

// Whether the device can run the program, with results that are defined and can be judged.
bool is_valid(const Program& program, const Capabilities& device);

// A valid program around one of the usable entries. It depends on nothing but the arguments.
Program generate(const Capabilities& device, const Entry& entry, uint64_t seed);

}  // namespace coopcheck::generator
