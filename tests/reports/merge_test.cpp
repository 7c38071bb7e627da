#include <functional>

#include "framework/files/run_file.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::merge_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Merge : public SavedRuns {
 protected:
  static RunReport shard(uint32_t index, std::vector<Result> results) {
    RunReport run = run_of(std::move(results));
    run.record.options.shard = {index, 2};
    return run;
  }

  static Result with_bundle(std::string name, std::string bundle) {
    Result result = failing(std::move(name));
    result.verdict.bundle = std::move(bundle);
    return result;
  }

  [[nodiscard]] Finished merge() const { return coopcheck({"report", "a", "b", "--out", "all"}); }
};

TEST_F(Merge, RealShardsGiveTheResultsOfOneRunAndBundlesThatReplay) {
  EXPECT_EQ(run_loads("whole", true).code, 1);
  EXPECT_LE(run_loads("a", true, "1/2").code, 1);
  expect_refusal({"report", "a", "--out", "all"}, "shard 2/2 of reference_rdna3 is missing");
  EXPECT_LE(run_loads("b", true, "2/2").code, 1);
  const Finished merged = merge();
  EXPECT_EQ(merged.code, 1);
  EXPECT_THAT(merged.out, HasSubstr("in common: only b, only col;"));
  for (const char* file : {"matrix.md", "capabilities/reference_rdna3.json", "baselines/reference_rdna3.csv"}) {
    EXPECT_EQ(read_file(folder / "all" / file), read_file(folder / "whole" / file));
  }

  fs::remove_all(folder / "a");
  fs::remove_all(folder / "b");
  const size_t start = merged.out.find("all/failures/");
  ASSERT_NE(start, std::string::npos);
  const std::string bundle = merged.out.substr(start, merged.out.find('\n', start) - start);
  const std::vector<std::string> replay{"replay", bundle, "--device", "reference:rdna3"};
  EXPECT_EQ(coopcheck(replay, {{"COOPCHECK_FAULT", "load_stride_rounded"}}).code, 1);
  EXPECT_EQ(coopcheck(replay).code, 0);
}

TEST_F(Merge, DevicesBecomeColumnsAndTheWorstDecidesTheExitCode) {
  save("a", run_of({passing("khr.a/x")}));
  RunReport other = run_of({failing("khr.a/x")}, "other");
  other.record.options.validate = true;
  save("b", other);
  EXPECT_EQ(coopcheck({"report", "a", "--out", "one"}).code, 0);
  EXPECT_EQ(merge().code, 1);
  EXPECT_THAT(read_file(folder / "all/matrix.md"),
              HasSubstr("| `khr.a` | verified (1 passed) | **failing** (1 of 1) |"));
  std::filesystem::rename(folder / "all", folder / "first");
  EXPECT_EQ(coopcheck({"report", "first", "--out", "all"}).code, 1);
  EXPECT_EQ(read_file(folder / "all/index.html"), read_file(folder / "first/index.html"));
}

TEST_F(Merge, RunsOfDifferentCasesAddUpButACaseMayNotRepeat) {
  save("a", run_of({passing("khr.a/x")}));
  save("b", run_of({passing("nv2.a/x")}));
  EXPECT_EQ(merge().code, 0);
  EXPECT_EQ(results("all").size(), 2);
  expect_refusal({"report", "a", "all", "--out", "twice"}, "\"khr.a/x\" of gpu is repeated: it is in a and in all");
}

TEST_F(Merge, AMissingOrRepeatedShardIsRefused) {
  save("a", shard(1, {passing("khr.a/x")}));
  save("b", shard(2, {passing("khr.a/y")}));
  expect_refusal({"report", "a", "--out", "all"}, "shard 2/2 of gpu is missing");
  expect_refusal({"report", "b", "--out", "all"}, "shard 1/2 of gpu is missing");
  expect_refusal({"report", "a", "b", "b", "--out", "all"}, "shard 2/2 of gpu is repeated");
  expect_refusal({"report", "a", "absent", "--out", "all"}, "absent/run.json");
  expect_refusal({"report", "a", "b", "--out", "./b/"}, "would overwrite");
  EXPECT_FALSE(fs::exists(folder / "all"));
  EXPECT_EQ(merge().code, 0);
  EXPECT_EQ(read_run_file(folder / "all/run.json").record.options.shard, Shard{});
}

TEST_F(Merge, AMismatchedOrIncompleteShardIsRefused) {
  save("a", shard(1, {passing("khr.a/x")}));
  const std::map<std::string, std::function<void(RunRecord&)>> changes{
      {"coopcheck's version", [](RunRecord& r) { r.version = "2.0"; }},
      {"--seed", [](RunRecord& r) { r.options.seed = 1; }},
      {"--strict", [](RunRecord& r) { r.options.strict = true; }},
      {"--validate", [](RunRecord& r) { r.options.validate = true; }},
      {"the number of shards", [](RunRecord& r) { r.options.shard.count = 3; }},
      {"the driver", [](RunRecord& r) { r.devices[0].capabilities.identity.driver_info = "1.2.4"; }},
      {"the selected cases", [](RunRecord& r) { r.devices[0].plan_hash = "other"; }},
      {"the baseline", [](RunRecord& r) { r.devices[0].lists_hash = "other"; }},
      {"b is incomplete", [](RunRecord& r) { r.complete = false; }}};
  for (const auto& [words, change] : changes) {
    RunReport second = shard(2, {passing("khr.a/y")});
    change(second.record);
    save("b", second);
    expect_refusal({"report", "a", "b", "--out", "all"}, words);
  }

  save("b", shard(2, {passing("khr.a/y"), failing("khr.a/z")}));
  const std::string log = read_file(folder / "b/results.jsonl");
  write_file_atomically(folder / "b/results.jsonl", log.substr(0, log.find('\n') + 1));
  expect_refusal({"report", "a", "b", "--out", "all"}, "has 1 of the 2 results of gpu");
  write_file_atomically(folder / "b/results.jsonl", log.substr(0, log.size() - 5));
  expect_refusal({"report", "a", "b", "--out", "all"}, "ends inside a line");
  EXPECT_FALSE(fs::exists(folder / "all"));
}

TEST_F(Merge, AnEarlierReportGoesAndAUsersFileStays) {
  save("a", run_of({passing("khr.a/x")}));
  save("b", run_of({passing("khr.a/x")}, "other"));
  write_file_atomically(folder / "site/index.html", "mine");
  expect_refusal({"report", "a", "--out", "site"}, "is not from `coopcheck report`");
  EXPECT_EQ(read_file(folder / "site/index.html"), "mine");
  EXPECT_EQ(merge().code, 0);
  EXPECT_EQ(coopcheck({"report", "a", "--out", "all"}).code, 0);
  EXPECT_FALSE(fs::exists(folder / "all/capabilities/other.json"));
}

TEST_F(Merge, TheBaselineKeepsItsCommentsAndGetsEveryShardsChanges) {
  const Baseline given =
      read_baseline(file_with("# one\nkhr.a/p,Fail\n# two\nkhr.a/q,Fail\nkhr.a/r,Fail\nkhr.z/z,Crash\n"));
  std::map<std::string, RunReport> shards{
      {"a", shard(2, {passing("khr.a/p"), failing("khr.a/t")})},
      {"b", shard(1, {passing("khr.a/q"), failing("khr.a/r"), failing("khr.a/s")})}};
  for (auto& [name, run] : shards) {
    for (Result& result : run.results) apply_baseline(given, result);
    run.baselines["gpu"] = given;
    save(name, run);
  }
  EXPECT_THAT(merge().out, HasSubstr("2 failed, 1 known failure"));
  EXPECT_EQ(read_file(folder / "all/baselines/gpu.csv"),
            "# one\n# two\nkhr.a/r,Fail\nkhr.z/z,Crash\n\nkhr.a/s,Fail\nkhr.a/t,Fail\n");
}

TEST_F(Merge, BundlesComeAlongEvenIfTheirNamesClash) {
  save("a", shard(1, {with_bundle("khr.a/x", "failures/1")}));
  save("b", shard(2, {with_bundle("khr.b/y", "failures/1")}));
  write_file_atomically(folder / "a/failures/1/bundle.json", "khr.a/x");
  write_file_atomically(folder / "b/failures/1/bundle.json", "khr.b/y");
  write_file_atomically(folder / "a/failures/1/source/khr/a.comp", "shader");
  const Finished finished = merge();
  EXPECT_EQ(read_file(folder / "all/failures/1/source/khr/a.comp"), "shader");
  ASSERT_EQ(results("all").size(), 2);
  for (const auto& [name, result] : results("all")) {
    const std::string& bundle = result.verdict.bundle;
    EXPECT_EQ(read_file(folder / "all" / bundle / "bundle.json"), name);
    EXPECT_THAT(finished.out, HasSubstr("bundle: all/" + bundle + "\n"));
    EXPECT_THAT(read_file(folder / "all/junit.xml"), HasSubstr("[[ATTACHMENT|all/" + bundle + "/bundle.json]]"));
    EXPECT_THAT(read_file(folder / "all/index.html"), HasSubstr("href=\"" + bundle + "/bundle.json\""));
  }
}

TEST_F(Merge, ABundleCannotLeadOutOfItsRun) {
  save("a", run_of({with_bundle("khr.a/up", "failures/../../private"), with_bundle("khr.a/linked", "failures/linked"),
                    with_bundle("khr.a/inner", "failures/inner"), with_bundle("khr.a/absent", "failures/absent")}));
  write_file_atomically(folder / "private/file", "private");
  fs::create_directories(folder / "a/failures/inner");
  fs::create_directory_symlink(folder / "private", folder / "a/failures/linked");
  fs::create_symlink(folder / "private/file", folder / "a/failures/inner/file");
  const Finished finished = coopcheck({"report", "a", "--out", "deep/all"});
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, HasSubstr("bundles are missing from a"));
  for (const auto& entry : fs::recursive_directory_iterator(folder / "deep"))
    EXPECT_NE(entry.path().filename(), "file");
  EXPECT_THAT(read_file(folder / "deep/all/index.html"),
              AllOf(Not(HasSubstr("private")), Not(HasSubstr("failures/absent"))));
}

TEST_F(Merge, TheSummarySaysWhatFailuresHaveInCommon) {
  const auto summary_if = [&](bool (*fails)(const std::string&)) {
    std::vector<Result> results;
    for (const std::string type : {"s8_a_16x32", "s8_b_32x8", "f16_a_16x32"}) {
      for (const char* rest : {"/row/pad1", "/row/pad8", "/col/pad1", "/col/pad8"}) {
        const std::string name = "khr.load/" + type + rest;
        results.push_back(fails(name) ? failing(name) : passing(name));
      }
    }
    save("a", run_of(results));
    return coopcheck({"report", "a", "--out", "all"}).out;
  };
  EXPECT_THAT(summary_if([](const std::string& n) { return n.starts_with("khr.load/s8") && n.find("/col") != n.npos; }),
              HasSubstr("in common: only col, only s8; no such case passed\n"));
  EXPECT_THAT(
      summary_if([](const std::string& n) { return n.ends_with("x32/row/pad1") || n.ends_with("x8/col/pad1"); }),
      HasSubstr("in common: only pad1; 3 such cases passed\n"));
  EXPECT_THAT(summary_if([](const std::string&) { return true; }), HasSubstr("no case of the family passed"));
  EXPECT_THAT(summary_if([](const std::string& n) { return n.ends_with("x8/col/pad1"); }), Not(HasSubstr("in common")));
}

}  // namespace
}  // namespace coopcheck::merge_test
