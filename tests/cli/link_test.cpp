#include "framework/files/capability_file.hpp"
#include "framework/files/result_file.hpp"
#include "tests/support/misbehaving.hpp"

namespace coopcheck::link_test {
namespace {

using testing::HasSubstr;

using Link = Misbehaving;

TEST_F(Link, ACommandStartsTheAgentAndTheDriverGetsItsVariables) {
  EXPECT_EQ(run("", {"--launch", "echo >>started; exec {agent}"}).code, 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "started"));
  EXPECT_EQ(run("", {"--launch", "env -i {agent}", "--driver-env", "COOPCHECK_MISBEHAVE=vkQueueSubmit:fail"}).code, 1);
  expect_ending(coopcheck({"devices"}, {{"COOPCHECK_LAUNCH", "exit 3"}}), 2, "exited with code 3");
}

TEST_F(Link, WhatIsNoAgentGetsAClearError) {
  for (const auto& [command, words] :
       Variables{{"no_such_program {agent}", "not found"},
                 {"true", "the agent did not start"},
                 {"echo Welcome aboard; {agent}", "printed \"Welcome aboard\" before the protocol"},
                 {"printf Password:; cat", "printed \"Password:"},
                 {"echo coopcheck protocol 99.1; cat", "speaks \"coopcheck protocol 99.1\""},
                 {"{agent} | head -c 50", "went away inside a message"},
                 {R"({agent} | head -n 1; printf '\377\377\377\377%08d' 0; cat)", "larger than the limit"},
                 {R"({agent} | stdbuf -o0 tr '\0' '\1')", "garbled"},
                 {R"(stdbuf -o0 tr '\0' '\1' | {agent})", "its input is damaged"},
                 {"{agent} </dev/null", "its input ended"}}) {
    SCOPED_TRACE(command);
    expect_ending(run("", {"--launch", command}), 2, words);
  }
}

TEST_F(Link, ADroppedOneIsNobodysVerdictAndTheRunResumes) {
  const std::string launch = "test -e mended && exec {agent}; {agent} | stdbuf -o0 head -c 4000";
  expect_ending(run("", {"--jobs", "1", "--launch", launch}), 2, "the link to the agent went away");
  EXPECT_THAT(endings(), only("pass"));
  std::ignore = file_with("", "mended");
  expect_ending(run("", {"--resume", "--launch", launch}), 0, "PASSED");
}

TEST_F(Link, ASlowOneIsNoHangAndHidesNone) {
  // It carries at most 2.5 kB a second, and the case's answer has 8 kB.
  const std::string slow =
      R"sh({agent} | while [ "$(LC_ALL=C dd bs=250 count=1 2>&1 >&3 | head -c 3)" != 0+0 ]; do sleep 0.1; done 3>&1)sh";
  const std::string name = "throughput.matrix/f16_f16_f32_f32_16x16x16";
  const std::vector<std::string> command{"run", "--device=reference:rdna3", "--filter", name, "--timeout=2", "--launch",
                                         slow};
  expect_ending(coopcheck(command), 0, "PASSED");
  EXPECT_EQ(coopcheck(command, {{"COOPCHECK_MISBEHAVE", "vkQueueSubmit:hang"}}).code, 1);
  EXPECT_EQ(results().at(name).verdict.kind, FailureKind::timeout);
}

TEST_F(Link, ACrashIsTheDriversThoughTheCommandHidesIt) {
  for (const auto& [action, words] : Variables{{"crash", "died of signal 11"}, {"exit", "was ended by exit"}}) {
    const Finished finished = run("vkCreateComputePipelines:" + action, {"--launch", "{agent}; exit 255"});
    expect_ending(finished, 1,
                  words + (action == "crash" ? " (Segmentation fault)" : "") + " while the driver was creating");
    EXPECT_THAT(endings(), only("crash"));
  }
}

TEST_F(Link, APastedRerunLineRepeatsAKnownFailureAndSparesTheRun) {
  std::vector<std::string> options{"--launch", "env 'A=b c' {agent}", "--driver-env", "B=it's"};
  // The shader that passes is the proof without which no run is green.
  options.insert(options.end(), {"--filter", "khr.mul_add/f16_f16_f16_f16_*/row_row/structure", "--jobs", "1"});
  options.insert(options.end(), {"--filter", "khr.mul_add/u8_u8_u32_u32_*/row_row/extremes"});
  ASSERT_EQ(run("vkCreateComputePipelines:fail:1", options).code, 1);
  const std::string name = read_result_file(folder / "results/results.jsonl").results.at(0).name;
  std::vector<std::string> known = options;
  known.insert(known.end(), {"--baseline", "results/baselines/reference_lavapipe.csv"});
  ASSERT_EQ(run("vkCreateComputePipelines:fail:1", known).code, 0);
  const std::string log = read_file(folder / "results/results.jsonl");
  const std::string page = read_file(folder / "results/junit.xml");

  const size_t start = page.find("rerun: ") + 7;
  const std::string line = page.substr(start, page.find_first_of("<\n", start) - start);
  const std::string path = "PATH='" + std::filesystem::path(program).parent_path().string() + "':$PATH; ";
  expect_ending(run_program({"bash", "-c", path + line}, folder, {{"COOPCHECK_BASELINE", known.back()}}), 1,
                "vkCreateComputePipelines");
  EXPECT_THAT(line, HasSubstr("--launch"));
  EXPECT_NE(results("results/rerun").at(name).verdict.bundle, "");
  EXPECT_EQ(read_file(folder / "results/results.jsonl"), log);
}

using CompileOnly = Misbehaving;

TEST_F(CompileOnly, ItNeedsNoMemoryOrFenceAndNeverSaysPass) {
  expect_ending(run("vkAllocateMemory:crash,vkCreateFence:crash,vkQueueSubmit:crash", {"--compile-only"}), 0,
                "compiled");
  EXPECT_THAT(endings(), only("compiled"));
  const std::string matrix = read_file(folder / "results/matrix.md");
  EXPECT_THAT(matrix, testing::AllOf(HasSubstr("| compiles"), testing::Not(HasSubstr("| verified"))));
  const Tally tally = read_capability_file(folder / "results/capabilities/reference_lavapipe.json")
                          .verified.at("families")
                          .at("khr.mul_add");
  EXPECT_EQ(tally.compiled, tally.total());
}

TEST_F(CompileOnly, ItCatchesRefusalsAndLeavesABaselinesOtherLinesAlone) {
  EXPECT_EQ(run("vkCreateComputePipelines:fail", {"--compile-only"}).code, 1);
  EXPECT_THAT(endings(), only("refused"));
  const std::string known = read_file(folder / "results/baselines/reference_lavapipe.csv");
  EXPECT_EQ(run("", {"--compile-only", "--baseline", file_with(known)}).code, 0);
  EXPECT_EQ(read_file(folder / "results/baselines/reference_lavapipe.csv"), known);
}

TEST_F(CompileOnly, AFullRunOnADriverThatDispatchesNothingSuggestsIt) {
  expect_ending(run("vkCmdDispatch:do_nothing", {"--filter", "khr.load_padded", "--tier", "full"}), 1,
                "--compile-only");
  EXPECT_GT(endings()["skipped"], 0);
}

TEST_F(CompileOnly, FuzzTakesItToo) {
  const std::vector<std::string> fuzz{"fuzz", "--device", "reference:lavapipe", "--count", "4", "--compile-only"};
  expect_ending(coopcheck(fuzz, {{"COOPCHECK_MISBEHAVE", "vkQueueSubmit:crash"}}), 0, "4 programs");
}

}  // namespace
}  // namespace coopcheck::link_test
