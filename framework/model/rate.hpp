#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/shape.hpp"

namespace coopcheck {

// The measurements that hold rates. An entry's name follows the first, and a component type's the second.
inline constexpr std::string_view matrix_rate_prefix = "throughput/";
inline constexpr std::string_view plain_rate_prefix = "plain_throughput/";

// The type of the plain shader that an entry is compared with: its accumulator's, if a shader can compute in that.
Component plain_type_of(const Entry& entry);

// In 10^12 operations a second. A multiply-add counts as two.
struct Rate {
  double median = 0;
  double spread = 0;  // How far the middle half of the samples reaches from the median.
  std::string unit;   // TFLOPS or TOPS.
};

// There must be a sample.
Rate rate_of(std::vector<double> samples, std::string unit);

// Whether a device's clock can be right to show `seconds` for work that took from `least` to `most` by another clock.
bool clocks_agree(double seconds, double least, double most, bool is_simulated);

// "623.4 TFLOPS +- 2.1"
std::string text_of(const Rate& rate);
// Nothing if the text is no such thing.
std::optional<Rate> rate_in(std::string_view text);

// Whether `now` lies below `before` by more than both spreads.
bool is_slower(const Rate& now, const Rate& before);

}  // namespace coopcheck
