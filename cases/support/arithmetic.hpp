#pragma once

#include "framework/model/family.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {

// Adds the cases of one element-wise operation, named by `params` and then the data.
void add_arithmetic(const Capabilities& device, Cases& cases, Params params, const MatrixType& type,
                    Arithmetic operation, FeatureSet features = {}, Tier tier = Tier::quick);

}  // namespace coopcheck
