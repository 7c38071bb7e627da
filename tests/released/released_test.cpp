// data/ holds a part of what release 0.1.0 listed and wrote. Every later release must still take it.
#include "framework/files/capability_file.hpp"
#include "framework/files/list_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::released_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path data = COOPCHECK_RELEASED_FOLDER;

class Released : public Command {
 protected:
  // On the reference driver, which has none of their faults, the cases of a baseline all pass.
  void expect_all_of_baseline_to_run(const std::string& profile, const fs::path& baseline) const {
    std::string names;
    for (const std::string& line : read_list(baseline)) names += line.substr(0, line.find(',')) + "\n";
    const Finished run =
        coopcheck({"run", "--device", "reference:" + profile, "--baseline", baseline, "--caselist", file_with(names)});
    EXPECT_EQ(run.code, 1) << run.err;
    EXPECT_THAT(run.out, HasSubstr("unexpected pass"));
    EXPECT_EQ(results().size(), read_list(baseline).size());
    for (const auto& [name, result] : results()) EXPECT_EQ(result.verdict.status, Status::pass) << name;
  }
};

TEST_F(Released, EachNameRunsOnItsProfile) {
  size_t profiles = 0;
  for (const fs::path& list : fs::directory_iterator(data / "names")) {
    const Finished run = coopcheck({"run", "--device", "reference:" + list.stem().string(), "--caselist", list});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    std::vector<std::string> passed;
    for (const auto& [name, result] : results()) {
      if (result.verdict.status == Status::pass) passed.push_back(name);
    }
    EXPECT_THAT(passed, testing::UnorderedElementsAreArray(read_list(list)));
    ++profiles;
  }
  EXPECT_EQ(profiles, 8);
}

TEST_F(Released, NoLineOfABaselineHasLostSupport) {
  expect_all_of_baseline_to_run("lavapipe", data / "lavapipe.csv");
  expect_all_of_baseline_to_run("h200", data / "h200.csv");
}

TEST_F(Released, NorDoesOneWhenTheDeviceGainsAnEntry) {
  using enum Component;
  CapabilityFile profile = read_capability_file(COOPCHECK_H200_FILE);
  profile.advertised.entries.push_back({8, 8, 16, f16, f16, f16, f16});
  expect_all_of_baseline_to_run(file_with(capability_file_to_json(profile), "gained.json"), data / "h200.csv");
}

TEST_F(Released, ItsRunIsReportedMergedAndCompared) {
  EXPECT_THAT(coopcheck({"report", data / "run", "--out", "again"}).out, HasSubstr("only column"));
  EXPECT_EQ(results("again").size(), 58);
  EXPECT_EQ(read_capability_file(folder / "again/capabilities/llvmpipe.json").verified.at("entries"),
            read_capability_file(data / "run/capabilities/llvmpipe.json").verified.at("entries"));
  EXPECT_EQ(coopcheck({"diff", data / "run", "again"}).code, 0);

  const std::string profile = data / "run/capabilities/llvmpipe.json";
  ASSERT_EQ(coopcheck({"run", "--device", "reference:" + profile, "--expect", profile, "--filter", "khr.unread"}).code,
            0);
  EXPECT_EQ(coopcheck({"report", data / "run", "results", "--out", "both"}).code, 1);
  EXPECT_THAT(read_file(folder / "both/matrix.md"), testing::AllOf(HasSubstr("llvmpipe"), HasSubstr("reference")));
  const std::string again = coopcheck({"report", "both", "--out", "twice"}).out;
  const size_t newer = again.find("[simulated]");
  EXPECT_THAT(again.substr(0, newer), testing::Not(HasSubstr("rules checked")));
  EXPECT_THAT(again.substr(newer), HasSubstr("rules checked"));
  EXPECT_EQ(coopcheck({"list", "--device", "reference:again/capabilities/llvmpipe.json"}).out,
            coopcheck({"list", "--device", "reference:" + profile}).out);
}

TEST_F(Released, ItsBundlesReplay) {
  size_t bundles = 0;
  for (const fs::path& bundle : fs::directory_iterator(data / "run/failures/llvmpipe")) {
    const Finished replay = coopcheck({"replay", bundle, "--device", "reference:lavapipe"});
    EXPECT_EQ(replay.code, 0) << replay.out << replay.err;
    ++bundles;
  }
  EXPECT_EQ(bundles, 2);
}

}  // namespace
}  // namespace coopcheck::released_test
