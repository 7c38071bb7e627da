#pragma once

#include <vector>

#include "framework/model/family.hpp"

namespace coopcheck {

// Narrows one family's quick cases to a few pipelines, by moving the others to the full tier.
//
// A pipeline is what costs time, so the choice is among pipelines. The parts of a name that all of a pipeline's cases
// share are its parameters; the pipelines that stay show each value, or each pair of values, that any pipeline shows.
// The family's witnesses are in the quick tier in any event.
void narrow_quick_tier(const Family& family, std::vector<Case>& cases);

}  // namespace coopcheck
