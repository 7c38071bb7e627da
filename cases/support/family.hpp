#pragma once

// What nearly every family needs.
// IWYU pragma: begin_exports
#include "cases/support/buffers.hpp"
#include "cases/support/data.hpp"
#include "cases/support/pipelines.hpp"
#include "cases/support/placement.hpp"
#include "cases/support/sampler.hpp"
#include "framework/model/family.hpp"
#include "framework/model/number_format.hpp"
#include "reference/interval.hpp"
// IWYU pragma: end_exports
