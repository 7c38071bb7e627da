#include "reference/driver/engine/api_traits.hpp"

namespace coopcheck::driver {

std::span<const Trait> api_faults() {
  static const std::vector<Trait> faults{};
  return faults;
}

std::span<const Trait> api_variations() {
  static const std::vector<Trait> variations{};
  return variations;
}

}  // namespace coopcheck::driver
