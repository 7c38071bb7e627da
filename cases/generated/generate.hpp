#pragma once

#include <functional>

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"

namespace coopcheck::generator {

// The entries that programs are written for: those of subgroup scope that GLSL can spell as they are. Wide programs
// take NV2's granules of either scope.
std::vector<Entry> usable_entries(const Capabilities& device, Kind kind = Kind::plain);

// Whether the device can run the program, with results that are defined and can be judged.
bool is_valid(const Program& program, const Capabilities& device);
// The same, but also heeding that a negative product wraps in an unsigned sum, which no float then holds exactly. Only
// a plain program can be valid and fail this. It keeps its name, but no tier or campaign takes it.
bool is_sound(Program program, const Capabilities& device);

// A valid program around one of the usable entries, which the recipe must suit. It depends on nothing but the
// arguments.
Program generate(const Capabilities& device, const Entry& entry, uint64_t seed, const Recipe& recipe);

// Offers the programs that the entry, the seed and the recipe give on other devices, until `accept` takes one: with
// each of this device's entries as the second, with and without each feature of NV2, and with each usual size of
// shared memory.
void search_programs(const Capabilities& device, const Entry& entry, uint64_t seed, const Recipe& recipe,
                     const std::function<bool(const Program&)>& accept);

}  // namespace coopcheck::generator
