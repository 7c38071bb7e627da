#include <rapidcheck.h>

#include "framework/files/result_file.hpp"
#include "framework/files/text.hpp"
#include "tests/support/misbehaving.hpp"

namespace coopcheck::misbehaviour_test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

const std::string entry_query = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";

TEST_F(Misbehaving, AFailedEntryQueryIsNoEmptyList) {
  for (const char* call : {"1", "2"}) {
    expect_ending(run(entry_query + ":fail:" + call), 1, entry_query + " returned VK_ERROR_UNKNOWN");
    EXPECT_THAT(endings(), Contains(Key("run.listing")));
  }
}

TEST_F(Misbehaving, AListThatDiffersBetweenProcessesFails) {
  expect_ending(run(entry_query + ":do_nothing:3"), 1, "other capabilities in this process");
}

TEST_F(Misbehaving, ADriverThatExitsIsNeverGreen) {
  const std::filesystem::path manifest =
      std::filesystem::path(program).parent_path() / "../lib/coopcheck_reference_icd.json";
  const Variables listed{{"COOPCHECK_MISBEHAVE", "vkGetPhysicalDeviceFeatures2:exit"}, {"VK_DRIVER_FILES", manifest}};
  expect_ending(coopcheck({"run", "--device", "auto", "--filter", "khr.mul_add"}, listed), 1, "exited with code 0");
  // With a second job, that one may crash while exit takes the process apart.
  expect_ending(run("vkQueueSubmit:exit", {"--in-process", "--jobs", "1"}), 1, "the driver called exit");
  EXPECT_NE(coopcheck({"--device=reference:lavapipe", "--gtest_filter=khr.mul_add/*"},
                      {{"COOPCHECK_MISBEHAVE", "vkQueueSubmit:exit"}})
                .code,
            0);
}

TEST_F(Misbehaving, ACrashInProcessIsNotCalledCoopchecksOwn) {
  const Finished finished = run("vkQueueSubmit:crash", {"--in-process"});
  EXPECT_EQ(finished.code, 128 + 11);
  EXPECT_THAT(finished.err, testing::Not(HasSubstr("own code")));
}

TEST_F(Misbehaving, AnyFailureInsideTheDriverIsItsOwnAndCanBeBaselined) {
  for (const auto& [planted, ending] : Variables{{"vkCreateDevice:fail", "refused"},
                                                 {"vkQueueSubmit:fail", "refused"},
                                                 {"vkCmdDispatch:crash_on_thread", "crash"},
                                                 {"vkAllocateMemory:no_memory", "out_of_memory"}}) {
    SCOPED_TRACE(planted);
    EXPECT_EQ(run(planted, {"--max-losses", "0"}).code, 1);
    EXPECT_THAT(endings(), only(ending));
    const std::string known = file_with(read_file(folder / "results/baselines/reference_lavapipe.csv"));
    static_cast<void>(run(planted, {"--baseline", known}));
    for (const auto& [name, result] : results()) EXPECT_TRUE(result.expected || group_of(name) == "run") << name;
  }
}

TEST_F(Misbehaving, RunningOutOfMemoryOnceIsLegal) {
  EXPECT_EQ(run("vkAllocateMemory:no_memory:1").code, 0);
  EXPECT_GT(calls("vkAllocateMemory.no_memory"), 1);
  EXPECT_THAT(endings(), only("pass"));
}

TEST_F(Misbehaving, ADriverThatLeaksGetsANote) {
  // Each process has the memory for one pipeline.
  expect_ending(coopcheck({"run", "--device", "reference:lavapipe", "--filter", "khr.mul_add", "--jobs", "1"},
                          {{"COOPCHECK_MISBEHAVE", "vkCreateComputePipelines:no_memory:2"}}),
                0, "its driver leaks");
  EXPECT_THAT(endings(), only("pass"));
  for (const char* planted : {"", "vkAllocateMemory:no_memory"}) {
    EXPECT_THAT(run(planted).out, testing::Not(testing::HasSubstr("leaks"))) << planted;
  }
}

TEST_F(Misbehaving, AHelperProcessNeitherHoldsUpNorFailsTheRun) {
  EXPECT_EQ(run("vkCreateInstance:start_helper", {"--timeout", "5"}).code, 0);
  EXPECT_EQ(run("vkCreateInstance:start_helper,vkCreateComputePipelines:crash", {"--timeout", "5"}).code, 1);
  EXPECT_THAT(endings(), only("crash"));
}

TEST_F(Misbehaving, ACrashAtShutdownFailsTheRunAndNoCase) {
  expect_ending(run("vkDestroyDevice:crash"), 1, "as the driver shut down");
  EXPECT_THAT(endings(), ElementsAre(Key("pass"), Key("run.unattributed")));
}

TEST_F(Misbehaving, ACrashingPipelineSettlesAllOfItsCasesAndCitesItsRule) {
  const Finished finished =
      run("vkCreateComputePipelines:crash", {"--filter", "khr.load_padded/f16_a*", "--jobs", "1"});
  expect_ending(finished, 1, "rule: khr.load.address (SPV_KHR_cooperative_matrix, Cooperative Matrix Layout)");
  EXPECT_THAT(finished.err, HasSubstr("while the driver was creating the pipeline; trying khr.load_padded/"));
  EXPECT_LT(calls("vkCreateComputePipelines.crash"), endings()["crash"]);
}

TEST_F(Misbehaving, ARunGivesUpOnADriverThatAlwaysCrashesAndResumesThere) {
  const std::vector<std::string> options{
      "--filter", "khr.load_padded/f16_a*",
      "--filter", "khr.store_padded/f32*",
      "--jobs",   "1",
      "--launch", "test -e mended || export COOPCHECK_MISBEHAVE=vkQueueSubmit:crash; exec {agent}"};
  const auto with = [&](std::vector<std::string> more) {
    return more.insert(more.end(), options.begin(), options.end()), more;
  };
  expect_ending(run("", with({"--max-losses", "6"})), 1, "--max-losses 0 lifts the limit");
  EXPECT_EQ(endings()["crash"], 6);
  EXPECT_GT(endings()["skipped"], 6);
  std::ignore = file_with("", "mended");
  EXPECT_EQ(run("", with({"--resume"})).code, 1);
  EXPECT_THAT(endings(), ElementsAre(testing::Pair("crash", 6), Key("pass")));
}

TEST_F(Misbehaving, BaselinedCrashesDoNotCountTowardsTheLimit) {
  EXPECT_EQ(run("vkQueueSubmit:crash", {"--max-losses", "0"}).code, 1);
  const std::string known = file_with(read_file(folder / "results/baselines/reference_lavapipe.csv"));
  static_cast<void>(run("vkQueueSubmit:crash", {"--max-losses", "2", "--baseline", known}));
  EXPECT_THAT(endings(), only("crash"));
}

TEST_F(Misbehaving, ADriverThatAlwaysHangsCostsFewerThanTenTimeouts) {
  EXPECT_EQ(run("vkQueueSubmit:hang",
                {"--filter", "khr.*_padded", "--filter", "khr.mul_add", "--timeout", "0.2", "--jobs", "1"})
                .code,
            1);
  EXPECT_THAT(endings(), ElementsAre(Key("skipped"), Key("timeout")));
  EXPECT_LT(calls("vkQueueSubmit.hang"), 10);
}

TEST_F(Misbehaving, AFlakeCoversAnIntermittentCrash) {
  EXPECT_EQ(run("vkQueueSubmit:crash:2").code, 1);
  EXPECT_THAT(endings(), ElementsAre(Key("pass"), Key("run.unattributed")));
  EXPECT_EQ(run("vkQueueSubmit:crash:2", {"--flakes", file_with("khr.mul_add")}).code, 0);
  EXPECT_THAT(endings(), ElementsAre(Key("crash"), Key("pass")));
}

TEST_F(Misbehaving, AKnownHangExcusesNoLostDevice) {
  // Each has a pipeline of its own.
  std::vector<std::string> options{"--filter", "khr.mul_add/f16_f16_f16_f16_*/row_*/structure", "--jobs", "1"};
  ASSERT_EQ(run("", options).code, 0);
  const std::string first = read_result_file(folder / "results/results.jsonl").results.at(0).name;
  options.insert(options.end(), {"--timeout", "1", "--baseline", file_with(first + ",Timeout\n")});
  EXPECT_EQ(run("vkQueueSubmit:hang:1", options).code, 0);
  expect_ending(run("vkQueueSubmit:hang:1,vkWaitForFences:lose_device:1", options), 1, "VK_ERROR_DEVICE_LOST");
  EXPECT_THAT(endings(), Contains(Key("run.unattributed")));
}

TEST_F(Misbehaving, ResumingRemembersACrashThatHadNoCulpritYet) {
  // The third agent is the one that would try the suspect alone.
  const std::string kill_host = "echo >>agents; test $(wc -l <agents) = 3 && kill -9 $PPID; exec {agent}";
  EXPECT_EQ(run("vkQueueSubmit:crash:1", {"--jobs", "1", "--launch", kill_host}).code, 128 + 9);
  for (int again = 0; again < 2; ++again) {
    expect_ending(run("vkQueueSubmit:crash:1", {"--resume", "--launch", kill_host}), 1, "died of signal 11");
    EXPECT_THAT(endings(), ElementsAre(Key("pass"), testing::Pair("run.unattributed", 1)));
  }
  EXPECT_EQ(run("").code, 0);
}

TEST_F(Misbehaving, GtestRunnerSeesALostDeviceAsTheCrashThatABaselineCallsIt) {
  const Finished finished = coopcheck({"--device=reference:lavapipe", "--gtest_filter=khr.mul_add/*"},
                                      {{"COOPCHECK_MISBEHAVE", "vkWaitForFences:lose_device"}});
  expect_ending(finished, 128 + 6, "VK_ERROR_DEVICE_LOST");
  EXPECT_THAT(finished.out, testing::Not(HasSubstr("[  FAILED  ]")));
}

TEST_F(Misbehaving, NoRunIsGreenUnlessAllWasComputedAndNothingWentWrong) {
  const auto starting = split(
      "vkCreateInstance vkEnumeratePhysicalDevices vkEnumerateDeviceExtensionProperties vkCreateDevice "
      "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR",
      ' ');
  const auto in_case = split(
      "vkCreateShaderModule vkCreateComputePipelines vkCreatePipelineLayout vkCreateBuffer vkAllocateMemory "
      "vkMapMemory vkBindBufferMemory vkAllocateDescriptorSets vkBeginCommandBuffer vkEndCommandBuffer "
      "vkQueueSubmit vkWaitForFences vkCreateFence",
      ' ');
  const auto with_no_result = split(
      "vkGetPhysicalDeviceFeatures2 vkUpdateDescriptorSets vkCmdBindPipeline vkCmdDispatch "
      "vkCmdPushConstants vkDestroyPipeline vkDestroyBuffer vkDestroyDevice vkDestroyInstance",
      ' ');
  const auto fatal = split("crash crash_on_thread exit vanish", ' ');
  const auto errors = split("fail lose_device", ' ');
  const auto tolerable = split("no_memory do_nothing print start_helper", ' ');
  const auto hang = split("hang", ' ');
  ASSERT_EQ(run("").code, 0);
  const std::map<std::string, size_t> all_pass = endings();

  EXPECT_TRUE(rc::check([&] {
    const auto* const commands = *rc::gen::element(&starting, &in_case, &in_case, &with_no_result);
    const auto* const actions = commands == &with_no_result ? *rc::gen::element(&fatal, &tolerable)
                                : commands == &starting     ? *rc::gen::element(&fatal, &errors, &tolerable)
                                                            : *rc::gen::element(&fatal, &errors, &tolerable, &hang);
    const std::string command(*rc::gen::elementOf(*commands));
    const std::string action(*rc::gen::elementOf(*actions));
    const size_t call = *rc::gen::element<size_t>(1, 1, 2, 3, 5);
    const Finished finished =
        run(command + ":" + action + ":" + std::to_string(call), {"--timeout", actions == &hang ? "0.3" : "60"});
    RC_LOG() << command << ' ' << action << ' ' << call << '\n' << finished.out << finished.err;
    if (finished.code == 0) RC_ASSERT(endings() == all_pass);
    if (calls(command + "." + action) < call || action == "print" || action == "start_helper") {
      RC_ASSERT(finished.code == 0);
    } else if (actions != &tolerable) {
      // To the loader, a driver that fails before it has named a device is no driver.
      RC_ASSERT(finished.code == 1 || (finished.code == 2 && finished.err.find("does not start") != std::string::npos));
    }
  }));
}

}  // namespace
}  // namespace coopcheck::misbehaviour_test
