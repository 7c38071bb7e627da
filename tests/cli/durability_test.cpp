#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "framework/files/run_file.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::durability_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Durability : public Troubled {
 protected:
  // The run gets the signal once the first of its three cases has a result.
  [[nodiscard]] Finished interrupted(int signal) const {
    return run("trouble.interrupt", {}, {{"TROUBLE_SIGNAL", std::to_string(signal)}});
  }

  [[nodiscard]] pid_t agent() const { return std::stoi(text_of("agent")); }
  [[nodiscard]] bool is_complete() const { return read_run_file(folder / "results/run.json").record.complete; }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> paths;
    for (const auto& entry : fs::recursive_directory_iterator(folder / "results")) {
      if (!entry.is_directory()) paths.insert(entry.path().lexically_relative(folder / "results"));
    }
    return paths;
  }
};

TEST_F(Durability, AnInterruptedRunWritesIncompleteReportsAndLeavesNoAgent) {
  for (const int signal : {SIGINT, SIGTERM}) {
    expect_ending(interrupted(signal), 128 + signal, "INCOMPLETE");
    EXPECT_EQ(kill(agent(), 0), -1);
    EXPECT_EQ(results().size(), 1);
    EXPECT_FALSE(is_complete());
    EXPECT_THAT(text_of("results/junit.xml"), HasSubstr("run.incomplete"));
  }
}

TEST_F(Durability, AKilledRunTakesItsAgentAlongAndResumesPastATornLine) {
  // So that the orphaned agent becomes this process's to wait for.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  EXPECT_EQ(interrupted(SIGKILL).code, 128 + SIGKILL);
  EXPECT_EQ(waitpid(agent(), nullptr, 0), agent());
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  EXPECT_FALSE(is_complete());

  const std::string first_line = text_of("results/results.jsonl");
  for (const std::string& tail : {first_line.substr(0, 50), std::string(100, '\0') + first_line.substr(50)}) {
    write_file_atomically(folder / "results/results.jsonl", first_line + tail);
    expect_ending(run("trouble.interrupt", {"--resume", "--jobs", "1"}), 0, "running 2 cases");
    EXPECT_THAT(text_of("results/results.jsonl"), testing::StartsWith(first_line));
    EXPECT_EQ(results().size(), 3);
    EXPECT_TRUE(is_complete());
  }
}

TEST_F(Durability, ResumingKeepsFailuresAndMendsTheirBundles) {
  EXPECT_EQ(run("trouble.stride/load/*", {"--resume"}).code, 1);
  const std::set<std::string> before = files();
  fs::remove(folder / "results" / results().at("trouble.stride/load/stride8").verdict.bundle / "shader.spv");
  expect_ending(run("trouble.stride/load/*", {"--resume"}), 1, "running 1 case\n");
  EXPECT_EQ(results().size(), 3);
  EXPECT_EQ(files(), before);
}

TEST_F(Durability, AnotherRunIsNotResumed) {
  EXPECT_EQ(interrupted(SIGINT).code, 128 + SIGINT);
  const std::string log = text_of("results/results.jsonl");
  for (const std::vector<std::string>& change : std::vector<std::vector<std::string>>{
           {"--seed", "1"}, {"--strict"}, {"--tier", "full"}, {"--filter", "trouble.hang"}, {"--shard", "1/2"}}) {
    std::vector<std::string> options = change;
    options.emplace_back("--resume");
    expect_ending(run("trouble.interrupt", options), 2, change[0] + " was");
  }
  expect_ending(run("trouble.interrupt", {"--resume", "--skips", file_with("after")}), 2, "--skips");

  RunFile older = read_run_file(folder / "results/run.json");
  older.record.devices.at(0).capabilities.identity.driver_info = "yesterday's";
  write_file_atomically(folder / "results/run.json", run_file_to_json(older));
  expect_ending(run("trouble.interrupt", {"--resume"}), 2, "yesterday's");
  EXPECT_EQ(text_of("results/results.jsonl"), log);
  EXPECT_TRUE(exists("results/junit.xml"));
}

TEST_F(Durability, AFullDiskIsAClearError) {
  // No file may be larger than 1 KiB.
  const std::string limited = R"(ulimit -f 2; exec "$0" run --device bundled --filter trouble.chatter)";
  expect_ending(run_program({"sh", "-c", limited, program}, folder), 2, "run.json: File too large");
  EXPECT_EQ(run("trouble.chatter", {"--resume"}).code, 0);
}

TEST_F(Durability, AnEarlierRunsFilesGoAndTheUsersStay) {
  EXPECT_EQ(
      coopcheck({"run", "--filter", "trouble.stride/load/*"}, {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}}).code,
      1);
  const std::string bundle = results().at("trouble.stride/load/stride8").verdict.bundle;
  std::set<std::string> kept{"notes.txt", "capabilities/mine.json", "baselines/mine.csv", bundle + "/source/mine.comp"};
  for (const std::string& path : kept) write_file_atomically(folder / "results" / path, "mine");
  fs::create_directory(folder / "results/failures/llvmpipe/copy");
  fs::copy(folder / "results" / bundle / "bundle.json", folder / "results/failures/llvmpipe/copy");
  kept.insert({"failures/llvmpipe/copy/bundle.json", "results.jsonl", "run.json", ".coopcheck-files"});

  EXPECT_EQ(interrupted(SIGKILL).code, 128 + SIGKILL);
  EXPECT_EQ(files(), kept);
  EXPECT_EQ(read_run_file(folder / "results/run.json").record.devices.at(0).slug, "lavapipe");
}

TEST_F(Durability, AFileOfTheUsersIsNotReplaced) {
  for (const std::string name : {"index.html", "run.json", "results.jsonl", "baselines/lavapipe.csv"}) {
    write_file_atomically(folder / "results" / name, "mine");
    expect_ending(run("trouble.chatter"), 2, name + " is not from `coopcheck run`");
    EXPECT_EQ(text_of("results/" + name), "mine");
    fs::remove(folder / "results" / name);
  }
}

TEST_F(Durability, ABaselineFromTheSameFolderOutlivesAKilledRun) {
  EXPECT_EQ(run("trouble.mismatch").code, 1);
  const Finished killed =
      run("trouble.interrupt", {"--baseline", "results/baselines/lavapipe.csv"}, {{"TROUBLE_SIGNAL", "9"}});
  EXPECT_EQ(killed.code, 128 + SIGKILL);
  EXPECT_THAT(text_of("results/baselines/lavapipe.csv"), HasSubstr("trouble.mismatch/culprit,Fail"));
}

TEST_F(Durability, TwoRunsDoNotShareAFolder) {
  fs::create_directory(folder / "results");
  expect_ending(run_program({"flock", "results", program, "run", "--device", "bundled"}, folder), 2, "another run");
}

}  // namespace
}  // namespace coopcheck::durability_test
