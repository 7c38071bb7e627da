#pragma once

#include "framework/shader/rewrite/builder.hpp"

// Each emits all of the old code, with its change. rewrite.hpp says what those are.
namespace coopcheck::parsed {

void use_null_constants(Builder& builder, uint32_t seed);
void use_specialization_constants(Builder& builder, uint32_t seed);
void start_undefined(Builder& builder, uint32_t seed);
void add_detours(Builder& builder, uint32_t seed);
void use_composite_instructions(Builder& builder, uint32_t seed);
void add_nesting(Builder& builder, uint32_t seed);

}  // namespace coopcheck::parsed
