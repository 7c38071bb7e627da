#pragma once

#include <string>

#include "cases/generated/program.hpp"
#include "framework/model/device/capabilities.hpp"

// The recipes: their names, their caps, and which of them a device gets.
namespace coopcheck::generator {

// What stands before the seed in a name, such as "seed", "staged" or "chain64_".
std::string prefix_of(const Recipe& recipe);
// Of a prefix and a seed. The text may still be another than those two would give.
std::optional<Recipe> recipe_in(std::string_view text, uint64_t& seed);
// Throws UsageError for a name that is no kind's.
std::vector<Kind> kinds_named(const std::vector<std::string>& names);

// As a driver sees them once it has inlined and unrolled.
uint32_t most_multiplies(const Recipe& recipe);
// The statements that run, counted for each subgroup.
uint32_t most_steps(const Recipe& recipe);

// Those that the tiers and a campaign use, smallest first. A name may have any other that `suits` allows.
std::vector<uint32_t> sizes_for(const Capabilities& device, Kind kind);
// Whether the recipe has programs for a usable entry.
bool suits(const Recipe& recipe, const Entry& entry);
// What a campaign uses for a seed: one of `kinds`, or of all if there are none. It is plain if none suits the entry.
Recipe drawn_recipe(const Capabilities& device, const Entry& entry, uint64_t seed, const std::vector<Kind>& kinds);

}  // namespace coopcheck::generator
