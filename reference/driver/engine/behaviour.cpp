#include "reference/driver/engine/behaviour.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "framework/model/errors.hpp"
#include "reference/driver/engine/api_traits.hpp"
#include "reference/driver/engine/fault.hpp"

namespace coopcheck::driver {
namespace {

std::vector<std::string_view> look_up(std::string_view names, std::span<const Trait> known, std::string_view what) {
  std::vector<std::string_view> found;
  for (const auto part : std::views::split(names, ',')) {
    const std::string_view name(part.begin(), part.end());
    const auto trait = std::ranges::find(known, name, &Trait::name);
    if (trait == known.end()) {
      throw UsageError(fmt::format("unknown {} '{}'; the known ones are: {}", what, name,
                                   fmt::join(known | std::views::transform(&Trait::name), ", ")));
    }
    found.push_back(trait->name);
  }
  return found;
}

template <class Table, class Member>
std::vector<Trait> joined(const Table& of_engine, Member trait, std::span<const Trait> of_api) {
  std::vector<Trait> all(of_api.begin(), of_api.end());
  for (const auto& row : of_engine) all.push_back(std::invoke(trait, row));
  return all;
}

}  // namespace

std::span<const Trait> all_faults() {
  static const std::vector<Trait> all = joined(engine_faults(), &Fault::trait, api_faults());
  return all;
}

std::span<const Trait> all_variations() {
  static const std::vector<Trait> all = joined(engine_variations(), &Variation::trait, api_variations());
  return all;
}

Behaviour Behaviour::parse(std::string_view fault_names, std::string_view variation_names) {
  return {look_up(fault_names, all_faults(), "fault"), look_up(variation_names, all_variations(), "variation")};
}

bool Behaviour::has_fault(std::string_view name) const { return std::ranges::count(faults, name) != 0; }
bool Behaviour::has_variation(std::string_view name) const { return std::ranges::count(variations, name) != 0; }

}  // namespace coopcheck::driver
