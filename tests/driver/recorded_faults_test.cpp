#include "framework/files/text.hpp"
#include "tests/support/command.hpp"

namespace coopcheck {
namespace {

const std::filesystem::path source = COOPCHECK_SOURCE_FOLDER;

// In a recorded baseline, the cases of each fault follow an empty line and a comment.
std::vector<std::vector<std::string>> cases_by_fault(const std::string& slug) {
  const std::string text = read_file(source / "reports/baselines" / (slug + ".csv"));
  std::vector<std::vector<std::string>> faults;
  bool after_gap = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('#') && after_gap) faults.emplace_back();
    if (!line.starts_with('#') && !line.empty()) faults.at(faults.size() - 1).emplace_back(split(line, ',').front());
    after_gap = line.empty();
  }
  return faults;
}

class RecordedFaults : public Command {
 protected:
  void expect_each_in_quick_tier(const std::string& slug, const std::string& profile, const std::string& heading) {
    const std::string quick = "\n" + coopcheck({"list", "--device", "reference:" + profile}).out;
    const auto is_quick = [&](const std::string& name) { return quick.find("\n" + name + "\n") != std::string::npos; };
    const std::vector<std::vector<std::string>> faults = cases_by_fault(slug);
    for (const std::vector<std::string>& names : faults)
      EXPECT_THAT(names, testing::Contains(testing::Truly(is_quick)));

    const std::string findings = read_file(source / "docs/findings.md");
    const auto is_finding = [&](std::string_view line) { return line.starts_with(heading); };
    EXPECT_EQ(faults.size(), std::ranges::count_if(split(findings, '\n'), is_finding));
  }
};

TEST_F(RecordedFaults, TheQuickTierHasACaseForEachOfLavapipes) {
  expect_each_in_quick_tier("lavapipe", "lavapipe", "## lavapipe:");
}

TEST_F(RecordedFaults, TheQuickTierHasACaseForEachOfNvidias) {
  expect_each_in_quick_tier("nvidia_h200", "h200", "## NVIDIA:");
}

}  // namespace
}  // namespace coopcheck
