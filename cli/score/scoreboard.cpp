#include "cli/score/scoreboard.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace coopcheck {
namespace {

// A fault may fail one case in this many.
constexpr size_t narrowness = 10;

std::set<std::string_view> families_of(const std::set<std::string>& cases) {
  std::set<std::string_view> families;
  for (const std::string& name : cases) families.insert(family_of(name));
  return families;
}

std::string line_of(const FaultScore& fault) {
  const auto apart = [](const std::set<std::string>& cases, std::string_view what) {
    return cases.empty() ? "" : fmt::format(" ({} {})", cases.size(), what);
  };
  const std::string errors = apart(fault.trial.abandoned, "abandoned") + apart(fault.trial.errors, "errors");
  if (fault.trial.failed.empty())
    return fmt::format("MISSED by the {} cases that it can touch{}", fault.candidates, errors);
  if (!fault.complete) return fmt::format("caught by {}{}", *fault.trial.failed.begin(), errors);
  return fmt::format("{:5} cases of {}{}", fault.trial.failed.size(), fmt::join(families_of(fault.trial.failed), " "),
                     errors);
}

std::string idle_families(const Scoreboard& board) {
  std::set<std::string> idle = board.families;
  for (const FaultScore& fault : board.faults) {
    for (const std::string_view family : families_of(fault.trial.failed)) idle.erase(std::string(family));
  }
  return idle.empty() ? "Every family catches a fault.\n"
                      : fmt::format("Families that no fault trips:\n  {}\n", fmt::join(idle, "\n  "));
}

std::string some_of(const std::set<std::string>& cases) {
  return cases.size() == 1 ? *cases.begin() : fmt::format("{} and {} more", *cases.begin(), cases.size() - 1);
}

}  // namespace

void TrialResult::add(const std::string& name, const Verdict& verdict, bool was_abandoned) {
  ++cases;
  if (verdict.status == Status::fail) (was_abandoned ? abandoned : failed).insert(name);
  if (verdict.status == Status::error) errors.insert(name);
  hangs = hangs || verdict.kind == FailureKind::timeout;
}

std::string table_of(const Scoreboard& board) {
  std::string text;
  for (const FaultScore& fault : board.faults) text += fmt::format("fault {:48} {}\n", fault.name, line_of(fault));
  for (const VariationScore& variation : board.variations) {
    text += fmt::format("variation {:44} passes {} of {} cases\n", variation.name,
                        variation.cases - variation.rejected.size(), variation.cases);
  }
  if (board.has_every_fault && !board.sampled) text += "\n" + idle_families(board);
  return text;
}

std::vector<std::string> problems_of(const Scoreboard& board) {
  std::vector<std::string> problems;
  if (!board.unsound.empty()) problems.push_back("even without a fault, these do not pass: " + some_of(board.unsound));
  std::map<std::set<std::string>, std::string> first_to_fail;
  for (const FaultScore& fault : board.faults) {
    if (fault.trial.failed.empty()) {
      problems.push_back("no case catches " + fault.name);
      continue;
    }
    if (board.sampled) continue;
    const size_t most_failed = fault.complete ? fault.trial.failed.size() : fault.candidates;
    if (most_failed * narrowness > board.cases) {
      problems.push_back(fmt::format("{} is too broad: it {} {} of {} cases", fault.name,
                                     fault.complete ? "fails" : "may fail", most_failed, board.cases));
    }
    if (!fault.complete) continue;
    if (const auto [first, is_new] = first_to_fail.try_emplace(fault.trial.failed, fault.name); !is_new) {
      problems.push_back(fmt::format("{} and {} fail the same cases", first->second, fault.name));
    }
  }
  for (const VariationScore& variation : board.variations) {
    if (variation.rejected.empty()) continue;
    problems.push_back(fmt::format("{} is legal, but does not pass {}", variation.name, some_of(variation.rejected)));
  }
  return problems;
}

}  // namespace coopcheck
