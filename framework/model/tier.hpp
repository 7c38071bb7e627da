#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace coopcheck {

// Each holds the one before. A case of `none` runs only when it is asked for.
enum class Tier : uint8_t { quick, full, none };

inline std::string_view name_of(Tier tier) { return tier == Tier::quick ? "quick" : "full"; }

inline std::optional<Tier> tier_named(std::string_view name) {
  if (name == name_of(Tier::quick)) return Tier::quick;
  return name == name_of(Tier::full) ? std::optional(Tier::full) : std::nullopt;
}

}  // namespace coopcheck
