#include "reports/known/known_faults.hpp"

#include "framework/files/capability_file.hpp"
#include "reports/analysis/faults.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::known_faults_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::filesystem::path records = COOPCHECK_TEST_FOLDER "/../../reports";

class OnRecord : public SavedRuns {
 protected:
  static Identity identity_of(const std::string& device) {
    return read_capability_file(records / "devices" / (device + ".json")).advertised.identity;
  }

  // A run in which every case of the device's baseline fails as it says, and that has no baseline.
  static RunReport first_run(const std::string& device, const Identity& identity) {
    const KnownFaults known(identity);
    std::vector<Result> results;
    for (const auto& [name, line] : read_baseline(records / "baselines" / (device + ".csv")).cases) {
      Result& result = results.emplace_back(failing(name));
      if (line.known == Known::crashes) result.verdict.kind = FailureKind::crash;
      if (line.known == Known::times_out) result.verdict.kind = FailureKind::timeout;
      result.known_fault = known.behind(result);
    }
    return run_of(results);
  }
};

TEST_F(OnRecord, EveryLineOfEveryRecordedBaselineIsMatchedAndHasAWriteUp) {
  std::map<std::string, std::string> titles_by_path;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(records / "baselines")) {
    for (const Result& result : first_run(file.stem(), identity_of(file.stem())).results) {
      const KnownFault& fault = result.known_fault;
      ASSERT_TRUE(fault.is_same_version) << file << ' ' << result.name;
      EXPECT_EQ(titles_by_path.try_emplace(write_up_path(fault.title), fault.title).first->second, fault.title);
    }
  }
  EXPECT_GE(titles_by_path.size(), 21);
  for (const auto& [path, title] : titles_by_path)
    EXPECT_THAT(write_up_of(title),
                AllOf(testing::StartsWith("## " + title + "\n"), Not(HasSubstr("](reproducers.md"))));
}

TEST_F(OnRecord, TheDriverTheCaseAndTheKindMustAllMatch) {
  const Result refused = failing("khr.stride_type/s16/load/f16_acc_16x16");
  Identity nvidia = identity_of("nvidia_h200");
  EXPECT_EQ(KnownFaults(nvidia).behind(refused),
            (KnownFault{"NVIDIA: a stride of 8 or 16 bits is refused", {"NVIDIA 580.178.04"}, true}));
  for (const Result& other : {failing("khr.stride_type/u32/load/f16_acc_16x16"), passing(refused.name),
                              Result{"", refused.name, failure(FailureKind::crash, "")}})
    EXPECT_EQ(KnownFaults(nvidia).behind(other), KnownFault{});
  EXPECT_EQ(KnownFaults(identity_of("nvk_turing")).behind(refused), KnownFault{});
  nvidia.driver_name = reference_driver_name;
  EXPECT_EQ(KnownFaults(nvidia).behind(refused), KnownFault{});
}

TEST_F(OnRecord, OnAnotherVersionTheyLookAlikeAndWhatMatchesNothingComesFirst) {
  Identity later = identity_of("nvidia_h200");
  later.driver_info = "600.1";
  RunReport run = first_run("nvidia_h200", later);
  run.results.push_back({"gpu", "khr.z/new", mismatch("1 differs"), false});
  save("one", run);
  const Finished finished = coopcheck({"report", "one", "--out", "all"});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out,
              testing::ContainsRegex("1 new failure: mismatch in khr.z\n(.|\n)*: looks like NVIDIA: implied"
                                     "(.|\n)* failures like [0-9]+ known faults, seen in NVIDIA 580.178.04"));
  EXPECT_THAT(read_file(folder / "all/junit.xml"), HasSubstr("message=\"looks like NVIDIA: implied strides"));
}

TEST_F(OnRecord, ARunNamesThemAndStaysRedUntilTheyAreAccepted) {
  const std::string title = "lavapipe: conversions take their signedness from the types";
  const std::string name = "khr.signedness/f_to_s_f16_to_u8/f16_a_8x8";
  std::vector<std::string> command{"run", "--device=bundled", "--baseline=/dev/null", "--filter=" + name};
  const Finished first = coopcheck(command);
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.out, AllOf(HasSubstr("1 new failure: " + title), HasSubstr("add --accept-known-faults")));
  const KnownFault fault = results().at(name).known_fault;
  EXPECT_THAT(read_file(folder / "results" / fault.write_up),
              AllOf(HasSubstr("OpConvertSToF"), HasSubstr("\n## The module for findings in assembly\n")));
  EXPECT_THAT(read_file(folder / "results/junit.xml"), HasSubstr("write-up: results/" + fault.write_up));
  EXPECT_EQ(read_file(folder / "results/baselines/lavapipe.csv"), "# " + title + "\n" + name + ",Fail\n");

  command.emplace_back("--resume");
  EXPECT_EQ(coopcheck(command).code, 1);
  EXPECT_TRUE(exists(folder / "results" / fault.write_up));
  command.emplace_back("--accept-known-faults");
  EXPECT_THAT(coopcheck(command).err, HasSubstr("--accept-known-faults"));
  std::erase(command, "--resume");
  const Finished accepted = coopcheck(command);
  EXPECT_EQ(accepted.code, 0);
  EXPECT_THAT(accepted.out, HasSubstr("1 known failure: " + title));
}

TEST_F(OnRecord, AMergeCopiesNoFileFromElsewhere) {
  RunReport run = run_of({failing("khr.a/x"), failing("khr.b/x")});
  run.results[0].known_fault = {.title = "One", .write_up = "known-faults/../../input"};
  run.results[1].known_fault = {.title = "Two", .write_up = "known-faults/link.md"};
  save("one", run);
  create_directory(folder / "one/known-faults");
  create_symlink(file_with("private words"), folder / "one/known-faults/link.md");
  EXPECT_EQ(coopcheck({"report", "one", "--out", "all"}).code, 1);
  EXPECT_FALSE(exists(folder / "all/known-faults"));
  EXPECT_THAT(read_file(folder / "all/index.html"), Not(HasSubstr("private words")));
}

}  // namespace
}  // namespace coopcheck::known_faults_test
