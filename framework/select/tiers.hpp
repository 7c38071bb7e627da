#pragma once

#include <vector>

#include "framework/model/family.hpp"

// Draws the tiers from one family's sample. A pipeline is what costs time, so the choice is among pipelines, by what
// each adds for what it costs. It shows the parameters that all of its cases share. FamilyTraits has the rest.
namespace coopcheck {

// Leaves Tier::quick only on the cases of that tier.
void draw_quick_tier(const Family& family, const Capabilities& device, std::vector<Case>& cases);

// After that, gives Tier::none to the cases that are not worth their cost in the full tier.
void draw_full_tier(const Family& family, const Capabilities& device, std::vector<Case>& cases);

}  // namespace coopcheck
