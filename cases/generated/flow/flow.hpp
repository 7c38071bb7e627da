#pragma once

#include "cases/generated/program.hpp"
#include "framework/model/family.hpp"

// Programs in which each way to make a matrix meets each way to use one, for an A, a B and an accumulator.
namespace coopcheck::generator {

// The pairs of two operations of the KHR extension.
void add_khr_flows(const Capabilities& device, const Cases& cases);
// The pairs that have an operation of NV2.
void add_nv2_flows(const Capabilities& device, const Cases& cases);

}  // namespace coopcheck::generator
