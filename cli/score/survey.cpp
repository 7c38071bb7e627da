#include "cli/score/survey.hpp"

#include <algorithm>
#include <ranges>

#include "reference/driver/engine/behaviour.hpp"

namespace coopcheck {

Survey survey_from(const std::vector<Result>& results) {
  const std::string marker = std::string(driver::survey_rule) + ": ";
  Survey survey;
  for (const Result& result : results) {
    const Verdict& verdict = result.verdict;
    if (verdict.status == Status::unsupported) continue;
    ++survey.cases;
    survey.families.emplace(family_of(result.name));
    const size_t start = verdict.message.find(marker);
    if (start == std::string::npos) {
      (verdict.status == Status::pass ? survey.query_cases : survey.broken_cases).insert(result.name);
      continue;
    }
    const std::string_view rest = std::string_view(verdict.message).substr(start + marker.size());
    for (const auto name : std::views::split(rest.substr(0, rest.find('\n')), ',')) {
      survey.cases_by_fault[{name.begin(), name.end()}].push_back(result.name);
    }
  }
  return survey;
}

void spread_over_families(std::vector<std::string>& cases) {
  std::ranges::sort(cases, {}, std::hash<std::string>());
  std::map<std::string_view, size_t> seen;
  std::multimap<size_t, std::string> by_turn;
  for (const std::string& name : cases) by_turn.emplace(seen[family_of(name)]++, name);
  std::ranges::copy(std::views::values(by_turn), cases.begin());
}

}  // namespace coopcheck
