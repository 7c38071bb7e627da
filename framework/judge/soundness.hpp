#pragma once

#include "framework/model/dispatch.hpp"

namespace coopcheck {

// Throws SuiteError if the case could accuse a correct driver, or pass one that does nothing: if its data breaks a
// structure limit, if the right answer would fail, or if an all-zero or unwritten output would pass.
void require_sound(const Dispatch& dispatch);

}  // namespace coopcheck
