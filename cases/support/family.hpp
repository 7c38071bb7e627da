#pragma once

// What nearly every family needs.
// IWYU pragma: begin_exports
#include "cases/support/buffers.hpp"
#include "cases/support/data.hpp"
#include "cases/support/pipelines.hpp"
#include "cases/support/placement.hpp"
#include "cases/support/sampler.hpp"
#include "framework/model/family.hpp"
#include "reference/interval.hpp"
#include "reference/number_format.hpp"
// IWYU pragma: end_exports
