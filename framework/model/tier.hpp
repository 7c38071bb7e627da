#pragma once

#include <cstdint>
#include <string_view>

namespace coopcheck {

enum class Tier : uint8_t { quick, full };

inline std::string_view name_of(Tier tier) { return tier == Tier::quick ? "quick" : "full"; }

}  // namespace coopcheck
