#include "framework/judge/element.hpp"

#include <cmath>

#include "framework/model/number_format.hpp"

namespace coopcheck {

Grade grade(const Expected& expected, size_t index, uint64_t bits) {
  if (expected.allowed.values.empty()) {
    if (bits == expected.ideal.bits.values[index]) return Grade::right;
  } else if (const double value = decode(expected.ideal.type, bits); std::isnan(value)) {
    if (std::isnan(expected.allowed.values[index].low)) return Grade::right;
  } else if (expected.allowed.values[index].contains(value)) {
    const bool preferred = expected.preferred.values.empty() || expected.preferred.values[index].contains(value);
    return preferred ? Grade::right : Grade::doubtful;
  }
  if (expected.alternative.values.empty() || bits != expected.alternative.values[index]) return Grade::wrong;
  return expected.alternative_warning.empty() ? Grade::right : Grade::doubtful;
}

}  // namespace coopcheck
