#include "framework/model/rate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace coopcheck {

Component plain_type_of(const Entry& entry) {
  if (has_arithmetic(entry.result) && bytes_of(entry.result) > 1) return entry.result;
  return is_float(entry.result) ? Component::f32 : Component::s32;
}

Rate rate_of(std::vector<double> samples, std::string unit) {
  std::ranges::sort(samples);
  const size_t quarter = samples.size() / 4;
  const double median = samples.at(samples.size() / 2);
  return {median, std::max(median - samples[quarter], samples[samples.size() - 1 - quarter] - median), std::move(unit)};
}

bool clocks_agree(double seconds, double least, double most, bool is_simulated) {
  // Work may wait for its turn on a device. A simulated clock counts work, and is only roughly like time.
  const double slack = is_simulated ? 1e4 : 1;
  return seconds > 0 && 1.5 * slack * seconds >= least && seconds <= 1.1 * slack * most;
}

std::string text_of(const Rate& rate) {
  return fmt::format("{:.4g} {} +- {:.2g}", rate.median, rate.unit, rate.spread);
}

std::optional<Rate> rate_in(std::string_view text) {
  std::istringstream words{std::string(text)};
  Rate rate;
  std::string sign;
  words >> rate.median >> rate.unit >> sign >> rate.spread;
  const bool is_rate = !words.fail() && words.eof() && sign == "+-" && rate.median > 0 && rate.spread >= 0;
  return is_rate ? std::optional(rate) : std::nullopt;
}

bool is_slower(const Rate& now, const Rate& before) {
  // The samples of one run share a clock and a temperature, so their spread can be far less than that between runs.
  constexpr double least_change = 0.03;
  return before.median - now.median > std::max(before.spread + now.spread, least_change * before.median);
}

}  // namespace coopcheck
