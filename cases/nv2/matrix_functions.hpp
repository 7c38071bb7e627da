#pragma once

#include "cases/support/shapes.hpp"

// Reductions, per-element operations, changes of use and transposes. NV2 and maintenance1 both have them, under other
// names and features, and maintenance1 allows more.
namespace coopcheck {

enum class Dialect : uint8_t { nv2, maintenance1 };

void add_reductions(const Capabilities& device, Cases& cases, Dialect dialect);
void add_per_element_operations(const Capabilities& device, Cases& cases, Dialect dialect);
void add_use_conversions(const Capabilities& device, Cases& cases, Dialect dialect);
void add_transposes(const Capabilities& device, Cases& cases, Dialect dialect);
void add_callback_arguments(const Capabilities& device, Cases& cases, Dialect dialect);
// What NV2's SPIR-V allows, and its GLSL does not describe.
void add_integer_reductions(const Capabilities& device, Cases& cases, Dialect dialect);
void add_converting_transposes(const Capabilities& device, Cases& cases, Dialect dialect);
// maintenance1's changes of use that change an integer's signedness too.
void add_sign_conversions(const Capabilities& device, Cases& cases, Dialect dialect);

}  // namespace coopcheck
