#include "reports/baseline.hpp"

#include "tests/support/fixtures.hpp"

namespace coopcheck::baseline_test {
namespace {

using testing::HasSubstr;

class Baselines : public InFolder {
 protected:
  [[nodiscard]] Baseline baseline_of(std::string_view text) const {
    return read_baseline(file_with(text, "known.csv"));
  }

  [[nodiscard]] Result judged(std::string_view baseline, const Verdict& verdict, const char* name = "khr.a/x") const {
    Result result{.name = name, .verdict = verdict};
    apply_baseline(baseline_of(baseline), result);
    return result;
  }

  const std::string file = (folder / "known.csv").string();
};

TEST_F(Baselines, EveryPairOfLineAndResultIsJudged) {
  const std::vector<Verdict> verdicts{{},
                                      mismatch(""),
                                      failure(FailureKind::refused, ""),
                                      failure(FailureKind::crash, ""),
                                      failure(FailureKind::device_lost, ""),
                                      failure(FailureKind::timeout, ""),
                                      unsupported_verdict(""),
                                      {.status = Status::skipped},
                                      error_verdict("")};
  // One mark for each verdict above: + is expected.
  for (const auto& [line, marks] :
       std::map<std::string, std::string>{{"", "+-----++-"},
                                          {"khr.a/xy,Fail", "+-----++-"},
                                          {"khr.a/x,Skip", "+-----++-"},
                                          {"khr.a/x,Pass", "+------+-"},
                                          {"khr.a/x,Warn", "+------+-"},
                                          {"khr.a/x,Fail", "-++----+-"},
                                          {"khr.a/x,Flake", "++++++-+-"},
                                          {"khr.a/x,KnownFlake", "++++++-+-"},
                                          {"khr.a/x,UnexpectedImprovement(Pass)", "+------+-"},
                                          {"khr.a/x,UnexpectedImprovement(Skip)", "+-----++-"},
                                          {"khr.a/x,UnexpectedImprovement(Fail)", "-++----+-"},
                                          {"khr.a/x,Crash", "---++--+-"},
                                          {"khr.a/x,Timeout", "-----+-+-"}}) {
    std::string seen;
    for (const Verdict& verdict : verdicts) seen += judged(line, verdict).expected ? '+' : '-';
    EXPECT_EQ(seen, marks) << line;
  }
}

TEST_F(Baselines, TheMessageSaysWhichLineToRemoveOrChange) {
  const std::string text = "# why\nkhr.a/x,Fail\n";
  EXPECT_EQ(judged(text, {}).verdict.message, "this known failure now passes: remove " + file + ":2 \"khr.a/x,Fail\"");
  EXPECT_EQ(judged(text, mismatch("3 differ")).verdict.message, "3 differ\nknown failure: " + file + ":2");
  EXPECT_THAT(judged(text, failure(FailureKind::crash, "")).verdict.message,
              HasSubstr("change " + file + ":2 \"khr.a/x,Fail\" to \"khr.a/x,Crash\""));
  EXPECT_EQ(judged("", mismatch("3 differ")).verdict.message, "3 differ");
}

TEST_F(Baselines, AnUnsupportedFamilyLosesAllOfItsLines) {
  const Result lost = judged("khr.ab/x,Fail\nkhr.a/y,Fail\nkhr.a/x,Crash\n", unsupported_verdict("no f16"), "khr.a");
  EXPECT_FALSE(lost.expected);
  EXPECT_EQ(lost.verdict.message,
            "no f16\nlost support: to accept that, remove " + file + ":2 \"khr.a/y,Fail\" and 1 more of this family");
  EXPECT_TRUE(judged("khr.ab/x,Fail\nkhr.a/x,Skip\n", unsupported_verdict(""), "khr.a").expected);
}

TEST_F(Baselines, SpacesLetterCaseAndDurationsMakeNoDifference) {
  const Baseline clean = baseline_of("khr.a/x,Fail\nkhr.a/y,Timeout\n");
  EXPECT_EQ(clean.cases.size(), 2);
  EXPECT_EQ(baseline_of("\xef\xbb\xbf khr.a/x , FAIL, 0.25\r\n\tkhr.a/y,timeout").cases, clean.cases);
}

TEST_F(Baselines, OneThatASpreadsheetSavedReadsAsTheCleanOne) {
  const std::string text = "# Bug 7, \"old\"\nkhr.a/x,Fail\n\n# Bug 8\nkhr.a/y,Timeout\n";
  const Baseline clean = baseline_of(text);
  for (const char* saved :
       {"# Bug 7, \"old\"\rkhr.a/x,Fail\r\r# Bug 8\rkhr.a/y,Timeout\r",
        "# Bug 7,\" \"\"old\"\"\",\r\nkhr.a/x,Fail,\r\n,,\r\n# Bug 8,,\r\nkhr.a/y,Timeout,\r\n",
        "\"# Bug 7, \"\"old\"\"\"\n\"khr.a/x\",\"Fail\"\n\"\"\n\"# Bug 8\"\n\"khr.a/y\",\"Timeout\"\n",
        "# Bug 7;\" \"\"old\"\"\"\nkhr.a/x;Fail\n;\n# Bug 8;\nkhr.a/y;Timeout\n",
        "# Bug 7\t\" \"\"old\"\"\"\nkhr.a/x\tFail\n\t\n# Bug 8\t\nkhr.a/y\tTimeout\n"}) {
    const Baseline read = baseline_of(saved);
    EXPECT_EQ(read.cases, clean.cases) << saved;
    EXPECT_EQ(updated_baseline(read, {}), text) << saved;
  }
  EXPECT_EQ(baseline_of("sep=;\nkhr.a/x;Fail;0,25\n\n\nkhr.a/y;Timeout;1\n").cases, clean.cases);
  const std::string prose = "# It fails,\n# \"always\"; see,\"7\"\n\nkhr.a/x,Fail\n";
  EXPECT_EQ(updated_baseline(baseline_of(prose), {}), prose);
}

TEST_F(Baselines, AnErrorGivesTheFileLineAndCause) {
  for (const auto& [line, cause] :
       std::map<std::string, std::string>{{"khr.a/y", "expected name,Status"},
                                          {",Fail", "expected name,Status"},
                                          {"khr.a/y,Fail,1,x", "expected name,Status"},
                                          {"khr.a/y,Failed", "unknown status \"Failed\""},
                                          {"khr.a/y,Fail,Crash", "the duration \"Crash\" is not a number"},
                                          {"khr.a/*,Fail", "\"khr.a/*\" is not a case's exact name"},
                                          {"khr.a/x,Crash", "khr.a/x is on line 1 already"}}) {
    const std::string text = "khr.a/x,Fail\n\n" + line;
    EXPECT_THAT(refusal_of([&] { std::ignore = baseline_of(text); }), HasSubstr(file + ":3: " + cause));
  }
}

TEST_F(Baselines, NoListExcusesAResultOfTheRunner) {
  for (const std::string name : {"run.unattributed", "run.listing"}) {
    const Baseline baseline = baseline_of("# why\n" + name + ",Crash\n");
    EXPECT_THAT(baseline.notes, testing::ElementsAre(HasSubstr(file + ":2: " + name + " is ignored")));
    Result crash{.name = name, .verdict = failure(FailureKind::crash, "")};
    apply_baseline(baseline, crash);
    EXPECT_FALSE(crash.expected);
    apply_flake("flakes:1", crash);
    EXPECT_FALSE(crash.expected);
    EXPECT_EQ(updated_baseline(baseline, std::array<const Result*, 1>{&crash}), "# why\n");
  }
}

TEST_F(Baselines, ACaseThatTheRunnerGaveUpOnStaysRedAndChangesNoLine) {
  for (const std::string text : {"", "khr.a/x,Crash\n"}) {
    Result result{.name = "khr.a/x", .verdict = {.status = Status::skipped}, .expected = false};
    apply_baseline(baseline_of(text), result);
    EXPECT_FALSE(result.expected);
    EXPECT_EQ(updated_baseline(baseline_of(text), std::array<const Result*, 1>{&result}), text);
  }
}

TEST_F(Baselines, AnUpdateTouchesOnlyTheCasesThatRan) {
  const Baseline old = baseline_of(
      "# why\nkhr.a/fixed,Fail\nkhr.a/same,fail,1.5\n\nkhr.a/changed,Fail\nkhr.a/not_run,Fail\nkhr.a/broken,Fail\n"
      "nv2.gone/x,Crash\n");
  const std::vector<Result> results{{.name = "khr.a/broken", .verdict = error_verdict("")},
                                    {.name = "khr.a/changed", .verdict = failure(FailureKind::timeout, "")},
                                    {.name = "khr.a/fixed"},
                                    {.name = "khr.a/good"},
                                    {.name = "khr.a/new", .verdict = failure(FailureKind::device_lost, "")},
                                    {.name = "khr.a/same", .verdict = mismatch("")},
                                    {.name = "nv2.gone", .verdict = unsupported_verdict("")},
                                    {.name = "run.unattributed", .verdict = failure(FailureKind::crash, "")}};
  std::vector<const Result*> list;
  list.reserve(results.size());
  for (const Result& result : results) list.push_back(&result);
  EXPECT_EQ(updated_baseline(old, list),
            "# why\nkhr.a/same,fail,1.5\n\nkhr.a/changed,Timeout\nkhr.a/not_run,Fail\nkhr.a/broken,Fail\n"
            "khr.a/new,Crash\n");
}

}  // namespace
}  // namespace coopcheck::baseline_test
