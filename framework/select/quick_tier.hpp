#pragma once

#include <vector>

#include "framework/model/family.hpp"

namespace coopcheck {

// Narrows one family's quick cases to a few pipelines, by moving the others to the full tier.
//
// A pipeline is what costs time, so the choice is among pipelines. The parameters that all of a pipeline's cases
// share are its own; the pipelines that stay show each value, or each pair of values, that any pipeline shows.
// FamilyTraits has the rest of the rule.
void narrow_quick_tier(const Family& family, std::vector<Case>& cases);

}  // namespace coopcheck
