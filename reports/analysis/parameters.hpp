#pragma once

#include "framework/model/result.hpp"

namespace coopcheck {

// A result's parameters. One of release 0.1.0 has only its name, whose parts are numbered in place of keys, but for an
// entry and a matrix type.
Params params_of(const Result& result);

}  // namespace coopcheck
