#include "reports/common_ground.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

// More would only spell out the names.
constexpr size_t max_traits = 3;

bool is_size(std::string_view field) {
  return field.find('x') != std::string_view::npos && field.find_first_not_of("0123456789x") == std::string_view::npos;
}

// The parameters in a name. A matrix type or an entry gives its fields too, and gives them first: they say more.
std::vector<std::string_view> traits_of(const Result& result) {
  std::vector<std::string_view> traits;
  const std::vector<std::string_view> parts = split(result.name, '/');
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::vector<std::string_view> fields = split(part, '_');
    if (std::ranges::any_of(fields, is_size)) traits.insert(traits.end(), fields.begin(), fields.end());
    traits.push_back(part);
  }
  return traits;
}

// For each of `wanted`, whether the result has it.
std::vector<bool> which_of(const std::vector<std::string_view>& wanted, const Result& result) {
  const std::vector<std::string_view> traits = traits_of(result);
  std::vector<bool> found;
  found.reserve(wanted.size());
  for (const std::string_view trait : wanted) found.push_back(std::ranges::find(traits, trait) != traits.end());
  return found;
}

std::vector<std::string_view> shared_traits(const ResultList& failures) {
  std::vector<std::string_view> shared = traits_of(*failures.front());
  for (const Result* failure : failures) {
    const std::vector<std::string_view> traits = traits_of(*failure);
    std::erase_if(shared, [&](std::string_view trait) { return std::ranges::find(traits, trait) == traits.end(); });
    if (shared.empty()) break;
  }
  return shared;
}

}  // namespace

std::string common_ground(std::span<const Result* const> results, const DeviceResults& part) {
  const ResultList failures = those(results, [](const Result& r) { return r.verdict.status == Status::fail; });
  if (failures.size() < 2) return "";
  const ResultList passes =
      those(family_around(part, *failures.front()), [](const Result& r) { return r.verdict.status == Status::pass; });
  if (passes.empty()) return "no case of the family passed";
  const std::vector<std::string_view> shared = shared_traits(failures);
  if (shared.empty()) return "";

  // Each step names the trait that accounts for most of the passes that are still unexplained.
  std::vector<std::vector<bool>> unexplained;
  unexplained.reserve(passes.size());
  for (const Result* pass : passes) unexplained.push_back(which_of(shared, *pass));
  std::vector<std::string> named;
  while (named.size() < max_traits) {
    std::vector<size_t> lacking(shared.size());
    for (const std::vector<bool>& has : unexplained) {
      for (size_t i = 0; i < shared.size(); ++i) lacking[i] += has[i] ? 0 : 1;
    }
    const auto best = static_cast<size_t>(std::ranges::max_element(lacking) - lacking.begin());
    if (lacking[best] == 0) break;
    named.push_back("only " + printable_line(shared[best]));
    std::erase_if(unexplained, [&](const std::vector<bool>& has) { return !has[best]; });
  }
  if (named.empty()) return "";
  const std::string rest = unexplained.empty() ? "no such case" : counted(unexplained.size(), "such case");
  return fmt::format("{}; {} passed", fmt::join(named, ", "), rest);
}

}  // namespace coopcheck
