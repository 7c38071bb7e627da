#pragma once

#include <string>

#include "framework/model/dispatch.hpp"

namespace coopcheck {

// Says so if a wrong matrix is what a load or a store with another stride would give; else it is empty. `written` is
// the memory that came back, from the start of the check's buffer.
std::string explain_stride(const Dispatch& dispatch, const Check& check, const Grid<uint64_t>& actual,
                           std::span<const uint8_t> written);

}  // namespace coopcheck
