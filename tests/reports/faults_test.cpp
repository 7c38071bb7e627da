#include "reports/analysis/faults.hpp"

#include <fmt/ranges.h>
#include "framework/files/text.hpp"
#include "reports/finished_run.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::faults_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Faults : public SavedRuns {
 protected:
  static std::vector<std::string> headings_of(std::vector<Result> results) {
    const RunReport run = run_of(std::move(results));
    const DeviceResults part = results_by_device(run).front();
    std::vector<std::string> headings;
    for (const Fault& fault : faults_of(part)) headings.push_back(size_of(fault) + ": " + fault.title);
    return headings;
  }
};

TEST_F(Faults, TheSamePlaceOrTheSameWordsTieFamiliesTogether) {
  const auto crash = [](const char* name, const std::string& site) {
    return Result{"", name, {.status = Status::fail, .kind = FailureKind::crash, .crash_site = site}, false};
  };
  const auto refusal = [](const char* name, const std::string& words) {
    return Result{"", name, {.status = Status::fail, .kind = FailureKind::refused, .driver_words = words}, false};
  };
  EXPECT_THAT(headings_of({crash("khr.a/1", "x.so+0x10"), crash("khr.b/1", "x.so+0x10"), crash("khr.b/2", "x.so+0x10"),
                           crash("khr.b/3", "x.so+0x20"), refusal("khr.c/1", "bad chain"),
                           refusal("khr.d/1", "bad chain"), refusal("khr.e/1", ""), refusal("khr.f/1", "")}),
              ElementsAre("3 new failures: crash in khr.b and 1 more family",
                          "2 new failures: refused in khr.c and 1 more family", "1 new failure: crash in khr.b",
                          "1 new failure: refused in khr.e", "1 new failure: refused in khr.f"));
}

TEST_F(Faults, MismatchesWithTheSameValuesInCommonAreOne) {
  std::vector<Result> results;
  for (const std::string family : {"khr.a", "khr.b", "khr.c"}) {
    for (const std::string end : {"/col/x", "/col/y", "/row/x", "/row/y"}) {
      const bool fails = end.starts_with(family == "khr.c" ? "/row" : "/col");
      results.push_back(fails ? failing(family + end) : passing(family + end));
    }
  }
  EXPECT_THAT(headings_of(results),
              ElementsAre("4 new failures: mismatch in khr.a and 1 more family", "2 new failures: mismatch in khr.c"));
}

TEST_F(Faults, ACommentHoldsForTheLinesBelowItAndNotForNewFailures) {
  const Baseline baseline =
      read_baseline(file_with("# Header\n\nkhr.a/0,Fail\n## Bug 7\r\n# "
                              "https://bugs.example/7\nkhr.a/1,Fail\nkhr.b/1,Fail\n# Bug 8\nkhr.b/2,Fail\n"));
  std::vector results{failing("khr.a/0"), failing("khr.a/1"), failing("khr.b/1"), failing("khr.b/2"),
                      failing("khr.c/1")};
  for (Result& result : results) apply_baseline(baseline, result);
  EXPECT_EQ(results[2].comment, "Bug 7\nhttps://bugs.example/7");
  EXPECT_THAT(headings_of(results), ElementsAre("1 new failure: mismatch in khr.c", "2 known failures: Bug 7",
                                                "1 known failure: Bug 8", "1 known failure: mismatch in khr.a"));
  const std::array<const Result*, 1> added{&results.back()};
  EXPECT_THAT(updated_baseline(baseline, added), testing::EndsWith("# Bug 8\nkhr.b/2,Fail\n\nkhr.c/1,Fail\n"));

  save("one", run_of(results));
  EXPECT_THAT(coopcheck({"report", "one", "--out", "all"}).out,
              HasSubstr("  2 known failures: Bug 7\n    https://bugs.example/7\n"));
  EXPECT_THAT(read_file(folder / "all/index.html"), HasSubstr(R"(<a href="https://bugs.example/7")"));
}

TEST_F(Faults, FourBugsInBasicOperationsComeFirstAndFitOnAScreen) {
  const Finished finished = coopcheck(
      {"run", "--device", "reference:rdna3", "--filter", "khr.*", "--filter", "kernel.gemm"},
      {{"COOPCHECK_FAULT", "bytes_permuted,subtraction_swapped,address_store_ignores_stride,load_stride_rounded"}});
  std::vector<std::string> titles;
  const RunReport run = read_finished_run(folder / "results");
  const DeviceResults part = results_by_device(run).front();
  size_t failures = 0;
  for (const Fault& fault : faults_of(part)) {
    titles.push_back(fault.title);
    failures += fault.results().size();
  }
  EXPECT_EQ(failures, part.tally.failed);
  titles.resize(4);
  EXPECT_THAT(titles, ElementsAre("mismatch in loads of s8_b, u8_b", "mismatch in stores of f32_acc",
                                  "mismatch in arithmetic of f16_b", HasSubstr("mismatch in multiplies of u8_u8_")));
  EXPECT_THAT(finished.out, testing::ContainsRegex("multiplies of [^\n]*\n[^\n]*\n    used by: kernel.gemm"));
  EXPECT_LE(std::ranges::count(finished.out, '\n'), 60) << finished.out;
}

TEST_F(Faults, OnlyAPlainLoadOrStoreExplainsAnotherBasicOperation) {
  // Each word is a case of s8 B matrices, and fails if it starts with !.
  const auto headings_if = [](std::string_view cases) {
    std::vector<Result> results;
    for (std::string_view word : split(cases, ' ')) {
      const bool fails = word.starts_with('!');
      word.remove_prefix(fails ? 1 : 0);
      const std::vector<std::string_view> parts = split(word, '/');
      Result& result =
          results.emplace_back(fails ? failing("khr." + std::string(word)) : passing("khr." + std::string(word)));
      result.operation = basic_operation_named(parts[0]).value_or(BasicOperation::none);
      result.params = {{"type", "s8_b_16x16"}, {"layout", parts[1]}, {"memory", "buffer"}, {"placement", parts.back()}};
    }
    return fmt::to_string(fmt::join(headings_of(results), "; "));
  };
  EXPECT_EQ(headings_if("!load/col/pad0 load/row/pad0 !multiply/col multiply/row !kernel/row"),
            "3 new failures: mismatch in loads of s8_b");
  EXPECT_EQ(headings_if("!load/col/pad8 load/col/pad0 !multiply/col multiply/row"),
            "1 new failure: mismatch in loads of s8_b; 1 new failure: mismatch in multiplies of s8_b");
  EXPECT_EQ(headings_if("!store/col/pad8 store/col/pad0 !fill/col fill/row"),
            "2 new failures: mismatch in stores of s8_b");
  EXPECT_EQ(headings_if("!load/row/pad0 !arithmetic/row/add arithmetic/row/sub"),
            "1 new failure: mismatch in loads of s8_b; 1 new failure: mismatch in arithmetic of s8_b");
  // A load's case stores its result, and a store's case loads its input.
  EXPECT_EQ(headings_if("!load/row/pad0 !load/col/pad0 !store/row/pad0 store/col/pad0"),
            "3 new failures: mismatch in stores of s8_b");
  EXPECT_EQ(headings_if("!load/row/pad0 load/col/pad0 !store/row/pad0 !store/col/pad0"),
            "3 new failures: mismatch in loads of s8_b");
}

TEST_F(Faults, TwoBugsOfOneOperationStayApart) {
  const std::string summary = coopcheck({"run", "--device", "reference:rdna4", "--filter", "khr.mul_add"},
                                        {{"COOPCHECK_FAULT", "bytes_permuted,fp8_formats_confused"}})
                                  .out;
  EXPECT_THAT(summary, testing::ContainsRegex("mismatch in multiplies of u8_u8_[^e]*\n"));
  EXPECT_THAT(summary, testing::ContainsRegex("mismatch in multiplies of e4m3_e5m2_[^u]*\n"));
}

TEST_F(Faults, OneFamilyCanShowTwoFaultsAndEachHasItsOwnTitle) {
  // As on an H200.
  std::vector results{failing("khr.folding/negated_constant/f16_f16_f16_f16_16x8x8"),
                      failing("khr.folding/negate_then_divide/s8_a_16x32"),
                      failing("khr.folding/negate_then_divide/s8_b_32x8")};
  for (Result& result : results) result.rules = {"khr.arithmetic.integer"};
  results[0].rules = {"khr.mul_add.operands"};
  EXPECT_THAT(headings_of(results), ElementsAre("2 new failures: mismatch in khr.folding, as in " + results[1].name,
                                                "1 new failure: mismatch in khr.folding, as in " + results[0].name));
}

TEST_F(Faults, TheVerdictChargesTheExtensionAndTheRuleThatFailed) {
  const auto run = [&](const Variables& variables) {
    return coopcheck({"run", "--device", "reference:lavapipe", "--filter", "nv2.reduce", "--filter", "khr.construct"},
                     variables)
        .out;
  };
  EXPECT_THAT(run({}),
              testing::ContainsRegex("VK_NV_cooperative_matrix2 +no failure \\([1-9] of [0-9]+ rules checked\\)"));
  const std::string summary = run({{"COOPCHECK_FAULT", "row_reduction_skips_last"}});
  for (const char* line : {"driver .*: quick tier, filtered\n  VK_KHR_cooperative_matrix +no failure \\(",
                           "\n  VK_NV_cooperative_matrix2 +new failures \\([0-9]+ new, ", "not Khronos conformance"}) {
    EXPECT_THAT(summary, testing::ContainsRegex(line));
  }
  const std::string matrix = read_file(folder / "results/matrix.md");
  EXPECT_THAT(matrix, testing::ContainsRegex("`nv2.reduce.[a-z0-9]+` \\| \\*\\*failing"));
  EXPECT_THAT(matrix, HasSubstr("| `khr.composite.fill` | verified ("));
  EXPECT_THAT(matrix, HasSubstr("| `khr.load.short_stride` | not tested |"));
  EXPECT_THAT(matrix, Not(HasSubstr("`qcom.packing_order`")));
}

TEST_F(Faults, AnEntryIsNotChargedWithAFaultThatEveryShapeShows) {
  const std::string f16 = "f16_f16_f32_f32_16x8x32";
  const std::string s8 = "s8_u8_s32_s32_16x16x32_sat";
  const auto row_after = [&](const Result& other) {
    RunReport run = run_of({passing("khr.mul_add/" + f16), failing("khr.pressure/form/" + f16), other});
    for (Result& result : run.results) result.role = result.family == "khr.mul_add" ? Role::multiply : Role::shader;
    save("one", run);
    EXPECT_EQ(coopcheck({"report", "one", "--out", "all"}).code, 1);
    const std::string matrix = read_file(folder / "all/matrix.md");
    const size_t start = matrix.find("| `" + f16);
    return matrix.substr(start, matrix.find('\n', start) - start);
  };
  EXPECT_THAT(row_after(failing("khr.pressure/form/" + s8)), HasSubstr("verified (1 passed, 1 failure not due to it)"));
  EXPECT_THAT(row_after(passing("khr.pressure/form/" + s8)), HasSubstr("**failing** (1 of 2)"));
  EXPECT_THAT(row_after(failing("khr.mul_add/" + f16 + "/col")), HasSubstr("**failing** (1 of 2, 1 failure not due"));
}

TEST_F(Faults, AMergedReportKeepsEachDevicesOwnTierAndFlags) {
  RunReport compiled = run_of({failing("khr.a/x")}, "compiler");
  compiled.record.options = {.tier = Tier::full, .compile_only = true};
  save("a", compiled);
  save("b", run_of({failing("khr.a/x")}));
  ASSERT_EQ(coopcheck({"report", "a", "b", "--out", "both"}).code, 1);
  const std::string summary = coopcheck({"report", "both", "--out", "all"}).out;
  for (const char* part :
       {": full tier, compile only\n", ": quick tier\n", "/dev/null --compile-only\n", "/dev/null\n"})
    EXPECT_THAT(summary, HasSubstr(part));
}

}  // namespace
}  // namespace coopcheck::faults_test
