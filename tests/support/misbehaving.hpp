#pragma once

#include "tests/support/troubled.hpp"

namespace coopcheck {

// Drives the real binary through a few cases, on a reference driver whose commands misbehave.
class Misbehaving : public Command {
 protected:
  // Calls are counted over all of a run's processes, from its start.
  [[nodiscard]] Finished run(const std::string& misbehaviour, std::vector<std::string> more = {}) const {
    if (std::ranges::count(more, "--filter") == 0) more.insert(more.end(), {"--filter", "khr.mul_add"});
    more.insert(more.begin(), {"run", "--device", "reference:lavapipe"});
    std::filesystem::remove_all(folder / "counts");
    std::filesystem::create_directory(folder / "counts");
    return coopcheck(more, {{"COOPCHECK_MISBEHAVE", misbehaviour}, {"COOPCHECK_MISBEHAVE_COUNTS", "counts"}});
  }

  // Of the last run, by the command and its action.
  [[nodiscard]] size_t calls(const std::string& planted) const {
    return std::filesystem::exists(folder / "counts" / planted) ? file_size(folder / "counts" / planted) : 0;
  }

  // How many results of the last run ended in each way, such as "crash" or "pass".
  [[nodiscard]] std::map<std::string, size_t> endings() const {
    std::map<std::string, size_t> counts;
    for (const auto& [name, result] : results()) {
      const Verdict& verdict = result.verdict;
      const bool is_of_run = group_of(name) == "run";
      ++counts[is_of_run
                   ? name
                   : std::string(verdict.status == Status::fail ? name_of(verdict.kind) : name_of(verdict.status))];
    }
    return counts;
  }

  static auto only(const std::string& ending) { return testing::ElementsAre(testing::Key(ending)); }
};

}  // namespace coopcheck
