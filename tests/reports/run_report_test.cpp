#include "reports/run_report.hpp"
#include "reports/commands.hpp"

#include <pugixml.hpp>

#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/family.hpp"
#include "reports/formats/junit.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::run_report_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const Result pass{"gpu", "khr.a/pass"};
const Result fail{"gpu", "khr.a/fail", mismatch("3 differ\nrule: some rule"), false};
const Result known{"gpu", "khr.a/known", mismatch("1 differs"), true};
const Result fixed{"gpu", "khr.a/fixed", {.message = "remove a line"}, false};
const Result lost{"gpu", "nv2.lost", unsupported_verdict("lost support"), false};
const Result unsupported{"gpu", "qcom.a", unsupported_verdict("the device lacks X")};
const Result skipped{"gpu", "khr.a/skipped", {.status = Status::skipped}};
const Result broken{"gpu", "khr.b/broken", error_verdict("invalid shader"), false};
const Result listing{"", "run.listing", failure(FailureKind::crash, "signal 11"), false};

RunReport report_of(std::vector<Result> results) {
  return {.record = {.options = {.seed = 7}, .devices = {{"gpu", "Example GPU", example_capabilities()}}},
          .results = with_parameters(std::move(results))};
}

class Reports : public InFolder {
 protected:
  [[nodiscard]] std::string written(const RunReport& report, const char* file) const {
    write_reports(report, {folder, "run"});
    return read_file(folder / file);
  }
};

std::string evaluate(const std::string& xml, const char* xpath) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str()));
  return pugi::xpath_query(xpath).evaluate_string(document);
}

TEST_F(Reports, TheExitCodeTheSummaryAndJunitAgree) {
  struct Run {
    std::vector<Result> results;
    int exit_code;
    const char* conclusion;
    bool complete = true;
    bool fail_fast = false;
  };
  const Result query{.device = "gpu", .name = "query.a", .role = Role::query};
  const Result known_query{.device = "gpu", .name = "query.b", .verdict = mismatch(""), .role = Role::query};
  const Result refused{"gpu", "khr.a/refused", failure(FailureKind::refused, "")};
  const Result crash{"gpu", "khr.a/crash", failure(FailureKind::crash, "")};
  const Result other_crash{"gpu", "khr.b/crash", failure(FailureKind::crash, "")};
  const Result given_up{"gpu", "khr.a/later", {.status = Status::skipped, .message = "it hung"}, false};
  const Result compiled{"gpu", "khr.a/compiled", {.status = Status::compiled}};
  for (const Run& run : std::vector<Run>{{{query, known_query}, 0, "PASSED"},
                                         {{query, unsupported, skipped}, 77, "NOTHING RAN: no shader ran"},
                                         {{known_query, unsupported}, 1, "FAILED: no shader ran on gpu"},
                                         {{query, refused}, 1, "FAILED: no shader ran on gpu"},
                                         {{query, crash, other_crash}, 1, "FAILED: no shader ran on gpu"},
                                         {{refused, {"other", "khr.a/x"}}, 1, "FAILED: no shader ran on gpu"},
                                         {{unsupported, {"other", "khr.a/x"}}, 0, "PASSED"},
                                         {{crash}, 0, "PASSED"},
                                         {{pass, given_up}, 1, "Not run, as it hung: khr.a (1)\n"},
                                         {{query, compiled}, 0, "but nothing was dispatched"},
                                         {{pass, known, unsupported, skipped}, 0, "PASSED"},
                                         {{known}, 0, "PASSED"},
                                         {{pass, fail}, 1, "FAILED"},
                                         {{fixed}, 1, "FAILED"},
                                         {{lost}, 1, "FAILED"},
                                         {{pass, listing}, 1, "FAILED"},
                                         {{fail, broken}, 2, "BROKEN"},
                                         {{}, 2, "BROKEN"},
                                         {{unsupported, skipped}, 77, "NOTHING RAN"},
                                         {{pass}, 2, "INCOMPLETE", false},
                                         {{pass}, 2, "INCOMPLETE", false, true},
                                         {{fail}, 2, "The run is incomplete", false},
                                         {{fail}, 1, "FAILED", false, true}}) {
    RunReport report = report_of(run.results);
    report.record.complete = run.complete;
    report.record.options.fail_fast = run.fail_fast;
    const std::string summary = summary_of(report, "out");
    SCOPED_TRACE(summary);
    EXPECT_EQ(exit_code_of(report), run.exit_code);
    EXPECT_THAT(summary, HasSubstr(run.conclusion));
    EXPECT_EQ(evaluate(written(report, "junit.xml"), "boolean(//failure | //error)"),
              run.exit_code == 1 || run.exit_code == 2 ? "true" : "false");
    EXPECT_EQ(read_run_file(folder / "run.json").record, report.record);
    EXPECT_EQ(read_file(folder / "matrix.md").find("incomplete") == std::string::npos, run.complete);
  }
}

TEST_F(Reports, ACompiledCaseIsNeverVerified) {
  const RunReport report = report_of({pass, {"gpu", "khr.a/compiled", {.status = Status::compiled}}});
  EXPECT_THAT(written(report, "matrix.md"), HasSubstr("| `khr.a` | compiles (1 compiled) |"));
  EXPECT_THAT(written(report, "index.html"), HasSubstr(R"(<td data-state="compiles">)"));
  EXPECT_EQ(evaluate(written(report, "junit.xml"), "//testcase[@name='khr.a/compiled']/system-out"),
            "compiled, and not dispatched");
  EXPECT_THAT(summary_of(report, "out"), HasSubstr("1 passed, 1 compiled, 0 failed"));
}

TEST_F(Reports, JunitHasEachCaseWithItsDeviceAndText) {
  const std::string xml = written(report_of({pass, fail, known, fixed, unsupported, broken, listing}), "junit.xml");
  EXPECT_EQ(evaluate(xml, "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', sum(//@skipped))"), "7 3 1 2");
  EXPECT_EQ(evaluate(xml, "//testcase[@name='khr.a/pass'][not(*)]/@classname"), "gpu.khr");
  EXPECT_EQ(evaluate(xml, "//testcase[@name='khr.a/fail']/failure[@type='mismatch'][@message='3 differ']"),
            "3 differ\nrule: some rule\nrerun: coopcheck run --device 'Example GPU' --seed 7 --filter khr.a/fail --out "
            "results/rerun --baseline /dev/null");
  EXPECT_EQ(evaluate(xml, "//testcase[@name='khr.a/known']/skipped/@message"), "known failure: 1 differs");
  EXPECT_EQ(evaluate(xml, "//testcase[@name='run.listing']/failure"), "signal 11");
}

TEST_F(Reports, ALargeJunitFileFoldsPassesBeforeFailures) {
  RunReport report = report_of({fail, known});
  for (int i = 0; i < 3000; ++i) report.results.push_back({"gpu", numbered("khr.a/n", i)});
  const std::vector<DeviceResults> devices = results_by_device(report);
  EXPECT_EQ(evaluate(junit_of(report.record, devices), "/*/@tests"), "3002");

  const std::string folded = junit_of(report.record, devices, 5000);
  EXPECT_LE(folded.size(), 5000);
  EXPECT_EQ(evaluate(folded, "//testcase[failure]/@name"), "khr.a/fail");
  EXPECT_THAT(evaluate(folded, "//testcase[@name='khr.a (more cases: pass)']"), HasSubstr("3000 cases"));
}

TEST_F(Reports, TheOrderOfResultsMakesNoDifference) {
  RunReport report = report_of({pass, fail, known, fixed, lost, broken, {"cpu", "khr.a/fail", mismatch(""), false}});
  report.record.devices.push_back({"cpu", "1"});
  RunReport reversed = report;
  std::ranges::reverse(reversed.results);
  std::ranges::reverse(reversed.record.devices);
  for (const char* file : {"run.json", "junit.xml", "matrix.md", "capabilities/gpu.json", "baselines/gpu.csv"}) {
    EXPECT_EQ(written(report, file), written(reversed, file)) << file;
  }
  EXPECT_EQ(summary_of(report, "out"), summary_of(reversed, "out"));
}

TEST_F(Reports, EachDeviceUpdatesItsOwnBaseline) {
  RunReport report = report_of({fail, {"cpu", "khr.a/fail"}});
  report.record.devices.push_back({"cpu", "1"});
  report.baselines["cpu"] = read_baseline(file_with("# cpu\nkhr.a/fail,Fail\n"));
  EXPECT_EQ(written(report, "baselines/gpu.csv"), "khr.a/fail,Fail\n");
  EXPECT_EQ(written(report, "baselines/cpu.csv"), "# cpu\n");
}

TEST_F(Reports, TheMatrixTellsFourStatesApart) {
  RunReport report = report_of({{"gpu", "khr.a/f16_f16_f32_f32_16x8x32/row"},
                                {"gpu", "khr.a/f16_f16_f32_f32_16x8x32_wg64"},
                                {"gpu", "khr.b/x/s8_u8_s32_s32_16x16x32_sat"},
                                {"gpu", "khr.b/y/s8_u8_s32_s32_16x16x32_sat", mismatch(""), true},
                                {"gpu", "khr.c/bf16_bf16_f32_f32_16x16x16", {.status = Status::skipped}},
                                {"gpu", "nv2.reduce/f16_f16_f32_f32_48x24x64_wg128"},
                                {"gpu", "nv2.reduce/f16_f16_f32_f32_24x8x32_wg128"},
                                {"gpu", "maintenance1.a/s8_u8_s32_s32_16x16x32_sat_wg256"},
                                {"cpu", "nv2.reduce", unsupported_verdict("")}});
  report.record.devices.push_back({"cpu", "1", {.identity = {.device_type = DeviceType::cpu}}});
  for (Result& result : report.results) {
    result.role = Role::multiply;
    if (result.family == "nv2.reduce") result.needs = {Feature::cooperative_matrix, Feature::nv2_reductions};
  }
  const std::string matrix = written(report, "matrix.md");
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): rows that must be adjacent are one string.
  for (const char* row :
       {"| Family | `cpu` (software) | `gpu` |",
        "| `bf16_bf16_f32_f32_16x16x16` | not advertised | not tested |\n"
        "| `f16_f16_f32_f32_16x8x32` | not advertised | verified (1 passed) |\n"
        "| `f16_f16_f32_f32_16x8x32_wg64` | not advertised | verified (1 passed) |\n"
        "| `s8_u8_s32_s32_16x16x32_sat` | not advertised | **failing** (1 of 2, 1 known) |",
        // A case of the KHR list does not verify a flexible entry, nor does a size that is no multiple.
        "| `f16_f16_f32_f32_16x8x32` | not advertised | not tested |\n"
        "| `f16_f16_f32_f32_16x8x32_wg128` | not advertised | verified (1 passed) |",
        "| `s8_u8_s32_s32_16x16x32_sat_wg256` | not advertised | verified (1 passed) |",
        "| `cooperativeMatrixReductions of VK_NV_cooperative_matrix2` | not advertised | verified (2 passed) |",
        // The two cases of nv2.reduce are not among these.
        "| `cooperativeMatrix of VK_KHR_cooperative_matrix` | not advertised | **failing** (1 of 5, 1 known) |",
        "| `shaderBFloat16CooperativeMatrix of VK_KHR_shader_bfloat16` | not advertised | not tested |",
        "| `cooperativeMatrixBlockLoads of VK_NV_cooperative_matrix2` | not advertised | not advertised |",
        "| `nv2.reduce` | not advertised | verified (2 passed) |", "| `khr.a` | not tested | verified (2 passed) |"}) {
    EXPECT_THAT(matrix, HasSubstr(row));
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST_F(Reports, MeasurementsAreMerged) {
  write_reports(report_of({{"gpu", "khr.a/x", {.measurements = {{"nan", "kept"}, {"rounding", "up"}}}},
                           {"gpu", "khr.a/y", {.measurements = {{"nan", "kept"}, {"rounding", "down"}}}}}),
                {folder, "run"});
  EXPECT_EQ(read_capability_file(folder / "capabilities/gpu.json").measured,
            (std::map<std::string, std::string>{{"nan", "kept"}, {"rounding", "down; up"}}));
}

TEST_F(Reports, ADriversTextStaysText) {
  RunReport report = report_of({{"gpu", "khr.a/x", mismatch(hostile_text), false},
                                {"gpu", "khr.a/y", {.warning = hostile_text}},
                                {"gpu", "khr.b", unsupported_verdict(hostile_text)}});
  RunDevice& device = report.record.devices[0];
  device.selector = device.capabilities.identity.device_name = device.capabilities.identity.driver_info = hostile_text;
  const std::string xml = written(report, "junit.xml");
  const std::string matrix = read_file(folder / "matrix.md");
  for (const std::string& text : {xml, matrix, summary_of(report, "out")}) EXPECT_EQ(printable(text), text);
  EXPECT_THAT(evaluate(xml, "//failure"), testing::StartsWith(printable(hostile_text)));
  EXPECT_THAT(xml, Not(HasSubstr("&#")));
  EXPECT_THAT(
      matrix,
      HasSubstr("| `gpu` | `<a&\"'>]]> \\x7c\\x60,\\x1b[2J\\x00\\xff\\xc3 \\uffff \xc3\xa9\\r\\x0aend` | `Acme "));
  EXPECT_THAT(read_run_file(folder / "run.json").record.devices[0].selector, testing::EndsWith("\xc3\xa9\r\nend"));
}

TEST_F(Reports, TheRerunCommandIsQuotedAndKeepsTheOptionsThatMatter) {
  const auto with_selector = [](const char* selector) {
    const RunDevice device{.selector = selector};
    return rerun_command({}, &device, fail);
  };
  EXPECT_EQ(
      with_selector("reference:amd"),
      "coopcheck run --device reference:amd --seed 0 --filter khr.a/fail --out results/rerun --baseline /dev/null");
  EXPECT_THAT(with_selector("GPU (TM) $x"), HasSubstr(" 'GPU (TM) $x' "));
  EXPECT_THAT(with_selector("it's\n1\xff"), HasSubstr(R"( $'it\047s\0121\377' )"));

  const RunDevice device{.selector = "0"};
  const RunOptions options{.timeout_seconds = 2.5, .strict = true, .validate = true};
  EXPECT_THAT(rerun_command(options, &device, {"gpu", "a.b", failure(FailureKind::timeout, "")}),
              testing::EndsWith(" --validate --strict --timeout 2.5"));
  EXPECT_EQ(rerun_command(options, &device, {"gpu", "run.unattributed"}), "");
  EXPECT_THAT(rerun_command({.agent = {.launch = "taskset 1 {agent}"}, .variables = {"A=b"}}, &device, fail),
              testing::MatchesRegex("env 'A=b' coopcheck run .* --launch 'taskset 1 \\{agent\\}'"));
}

TEST_F(Reports, TheSummaryOpensWithTheVerdictAndGroupsByFault) {
  RunReport report = report_of({pass,
                                known,
                                unsupported,
                                fail,
                                {"gpu", "khr.a/fail2", mismatch("not shown"), false},
                                {"gpu", "khr.a/hang", failure(FailureKind::timeout, "60 s"), false},
                                {"gpu", "khr.c/x", {.warning = "inexact"}},
                                {"gpu", "qcom.b", unsupported.verdict}});
  report.record.devices[0].capabilities.identity.device_type = DeviceType::cpu;
  report.record.wall_seconds = 1.5;
  const std::string summary = summary_of(report, "out");
  EXPECT_THAT(summary, testing::ContainsRegex(
                           "^gpu: Example GPU .software., driver Acme 1.2.3: quick tier\n"
                           "  VK_KHR_cooperative_matrix +new failures .3 new, 1 known, 0 of [0-9]+ rules checked.\n"
                           "  VK_NV_cooperative_matrix2 +not tested .*\n"));
  EXPECT_THAT(summary, HasSubstr(R"(
  2 passed (1 with warnings), 3 failed, 1 known failure, 2 unsupported, 0 skipped, 0 errors
  Unsupported, as the device lacks X: qcom.a, qcom.b
  Warnings: khr.c (1)

  2 new failures: mismatch in khr.a, as in khr.a/fail
    khr.a: 2 cases
    FAIL khr.a/fail
      3 differ
      rule: some rule
      rerun: coopcheck run --device 'Example GPU' --seed 7 --filter khr.a/fail --out results/rerun --baseline /dev/null

  1 new failure: timeout in khr.a
)"));
  EXPECT_THAT(summary, AllOf(HasSubstr("\n  1 known failure: mismatch in khr.a, as in khr.a/known\n"),
                             Not(HasSubstr("not shown"))));
  EXPECT_THAT(summary, testing::EndsWith(R"(
These verdicts are coopcheck's own. They are not Khronos conformance.
Reports are in out: index.html, results.jsonl, run.json, junit.xml, matrix.md, capabilities/, baselines/
FAILED: 3 unexpected results; 1 known failure (8 results in 1.5 s) on gpu [software]
)"));
}

TEST_F(Reports, TheSummaryKeepsBothEndsOfALongMessageButNoBacktrace) {
  std::string message;
  for (int i = 0; i < 100; ++i) message += numbered("line ", i) + '\n';
  message += "backtrace:\n  x.so+0x10\nrule: x";
  EXPECT_THAT(summary_of(report_of({{"gpu", "khr.a/x", mismatch(message), false}}), "out"),
              AllOf(HasSubstr("line 11\n      (77 lines more in results.jsonl)\n      line 89\n"),
                    HasSubstr("line 99\n      rule: x")));
}

TEST_F(Reports, ABadFolderOrSlugIsRefused) {
  RunReport report = report_of({});
  EXPECT_THAT(refusal_of([&] { write_reports(report, {file_with(""), "run"}); }), HasSubstr("Not a directory"));
  report.record.devices[0].slug = "../x";
  EXPECT_THAT(refusal_of([&] { write_reports(report, {folder, "run"}); }), HasSubstr("cannot name a file"));
}

}  // namespace
}  // namespace coopcheck::run_report_test
