#pragma once

#include <algorithm>

#include "framework/model/family.hpp"

// Where every combination would take too long, a family loops over what these give. They give the sample for a tier,
// and every option when cases are sought by name. So a name stays in reach even if a new entry changes the sample.
// A draw depends on nothing but its arguments, and its `salt` keeps it apart from other draws.
namespace coopcheck {

// Whether to describe cases that are in the sample only if `in_sample`.
inline bool sampled(const Cases& cases, bool in_sample) { return in_sample || cases.sought() != nullptr; }

// `count` of the options, best first; by default as many as the family's rule says. A new option displaces at most one.
template <class T>
std::vector<T> some_of(const Cases& cases, const std::string& salt, const std::vector<T>& options, size_t count = 0) {
  if (!cases.wanted()) return {};
  if (cases.sought() != nullptr) return options;
  std::vector<std::pair<uint64_t, size_t>> ranks;
  ranks.reserve(options.size());
  for (size_t i = 0; i < options.size(); ++i) ranks.emplace_back(Random(salt + name_of(options[i]), 0).bits(), i);
  std::ranges::sort(ranks);
  ranks.resize(std::min(count == 0 ? cases.family().traits.sample : count, ranks.size()));
  std::vector<T> chosen;
  chosen.reserve(ranks.size());
  for (const auto& [rank, index] : ranks) chosen.push_back(options[index]);
  return chosen;
}

// One of the options, which `params` draw. An option that is listed twice is twice as likely.
template <class Options>
auto one_of(const Cases& cases, const Params& params, std::string_view salt, const Options& options) {
  std::vector<typename Options::value_type> chosen;
  if (cases.sought() != nullptr && cases.wanted()) {
    for (const auto& option : options) add_distinct(chosen, option);
  } else if (cases.wanted() && !options.empty()) {
    std::string text(salt);
    for (const Param& param : params) text.append("/").append(param.text);
    chosen.push_back(options[Random(text, 0).below(options.size())]);
  }
  return chosen;
}

// True for one in `period` of all `params`.
inline bool one_in(const Cases& cases, const Params& params, std::string_view salt, size_t period) {
  std::vector<uint8_t> options(period);
  options.front() = 1;
  const std::vector<uint8_t> chosen = one_of(cases, params, salt, options);
  return !chosen.empty() && chosen.front() == 1;
}

}  // namespace coopcheck
