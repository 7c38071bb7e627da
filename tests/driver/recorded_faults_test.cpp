#include <set>

#include "framework/files/text.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::recorded_faults_test {
namespace {

const std::filesystem::path source = COOPCHECK_SOURCE_FOLDER;

// In a recorded baseline, the cases of each fault follow an empty line and its heading in the manual.
std::map<std::string, std::vector<std::string>> cases_by_fault(const std::filesystem::path& baseline) {
  const std::string text = read_file(baseline);
  std::map<std::string, std::vector<std::string>> faults;
  std::string heading;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('#')) heading = "#" + std::string(line);
    if (!line.starts_with('#') && !line.empty()) faults[heading].emplace_back(split(line, ',').front());
  }
  return faults;
}

using RecordedFaults = Command;

TEST_F(RecordedFaults, EachIsAFindingAndHasACaseInTheQuickTier) {
  std::set<std::string> recorded;
  for (const std::filesystem::path& baseline : std::filesystem::directory_iterator(source / "reports/baselines")) {
    const std::filesystem::path device = source / "reports/devices" / (baseline.stem().string() + ".json");
    const std::string quick = "\n" + coopcheck({"list", "--device", "reference:" + device.string()}).out;
    const auto is_quick = [&](const std::string& name) { return quick.find("\n" + name + "\n") != std::string::npos; };
    for (const auto& [heading, names] : cases_by_fault(baseline)) {
      EXPECT_THAT(names, testing::Contains(testing::Truly(is_quick))) << baseline;
      recorded.insert(heading);
    }
  }
  const std::string findings =
      read_file(source / "docs/findings-mesa.md") + read_file(source / "docs/findings-nvidia.md");
  std::set<std::string> headings;
  for (const std::string_view line : split(findings, '\n')) {
    if (line.starts_with("## ")) headings.emplace(line);
  }
  EXPECT_EQ(recorded, headings);
}

}  // namespace
}  // namespace coopcheck::recorded_faults_test
