// index.html, as a person uses it in a browser.

#include "browser.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::page_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Page : public SavedRuns {
 protected:
  void SetUp() override {
    if (!browser && !Browser::program().empty()) browser = std::make_unique<Browser>(Browser::program());
    if (!browser) GTEST_SKIP() << "no chromium or google-chrome on PATH, and no BROWSER_FOR_TESTS";
  }
  static void TearDownTestSuite() { browser.reset(); }

  // Opens the merged report of the runs.
  void open(const std::vector<RunReport>& runs, int width = 1200) const {
    std::vector<std::string> command{"report", "--out", "all"};
    for (const RunReport& run : runs) save(command.emplace_back(run.record.devices[0].slug), run);
    const Finished finished = coopcheck(command);
    ASSERT_EQ(finished.err, "");
    browser->open(folder / "all/index.html", "", width);
  }

  static std::string seen(const std::string& script) { return browser->value_of(script); }
  static std::string text_of(const std::string& selector) { return seen("textOf('" + selector + "')"); }
  static void act(const std::string& script) { browser->value_of(script); }
  static std::string rows_for(const std::string& words) { return seen("enter('words', '" + words + "'); rowNames()"); }

  static RunReport with_a_fault(const std::string& message = "3 differ") {
    const std::string entry = "khr.a/s8_u8_s32_s32_16x16x32_sat";
    RunReport run = run_of({failing(entry + "/col/pad1", message), failing(entry + "/col/pad8", "8 differ\nmore"),
                            passing(entry + "/row/pad1")});
    for (Result& result : run.results) result.role = Role::multiply;
    return run;
  }
  static RunReport without(const std::string& slug) {
    return run_of({passing("khr.a/s8_u8_s32_s32_16x16x32_sat/col/pad1")}, slug);
  }

  static inline std::unique_ptr<Browser> browser;
};

TEST_F(Page, ARealFaultLeadsToItsPictureItsBundleAndACommandThatRuns) {
  ASSERT_EQ(run_loads("results", true).code, 1);
  browser->open(folder / "results/index.html");
  EXPECT_THAT(seen("document.title"), testing::MatchesRegex("coopcheck: reference_rdna3 · 2[-0-9]+ [:0-9]+ UTC"));
  // A load names no entry, and counts for those that use its type.
  EXPECT_THAT(seen("firstGridRow()"),
              AllOf(HasSubstr("u8_s8_s32_s32_16x16x16 failing"), HasSubstr("s8_u8_s32_s32_16x16x16 verified"),
                    HasSubstr("f16_f16_f32_f32_16x16x16 not tested")));

  act("visible('.faults a')[0].focus()");
  browser->press("Enter");
  const std::string name(split(text_of("aside h4"), ' ').front());
  const Verdict verdict = results().at(name).verdict;
  EXPECT_EQ(seen("drawnPicture()"), verdict.picture);
  EXPECT_THAT(text_of("figcaption"), HasSubstr("16 rows × 16 columns, " +
                                               std::to_string(std::ranges::count(verdict.picture, '#')) + " wrong"));

  for (int tabs = 0; tabs < 9 && seen("focused()") != "Copy"; ++tabs) browser->press("Tab");
  browser->press("Enter");
  browser->wait_for("focused() === 'Copied'");
  const std::string path = "PATH='" + std::filesystem::path(program).parent_path().string() + "':$PATH; ";
  EXPECT_EQ(run_program({"sh", "-c", path + browser->clipboard()}, folder).code, 1);
  EXPECT_EQ(results("results/rerun").at(name).verdict.picture, verdict.picture);
  browser->press("Escape");
  EXPECT_EQ(seen("visible('aside').length + ', ' + focused()"), "0, 1. mismatch in loads of s8_b");

  act("click('.faults a')");
  act("click('.bundle summary', 'README'); click('.bundle summary', 'Shader')");
  EXPECT_THAT(text_of(".bundle pre"), AllOf(HasSubstr("coopcheck replay ."), HasSubstr("coopMatLoad(")));
  const std::string links = seen("visible('.files a').map(a => a.getAttribute('href')).join()");
  EXPECT_THAT(links, AllOf(HasSubstr("/elements.csv"), HasSubstr("/buffer0.input.bin")));
  for (const std::string_view link : split(links, ',')) EXPECT_TRUE(exists(folder / "results" / link)) << link;
}

TEST_F(Page, ThePrintedCommandsShowReduceAndExportAFault) {
  ASSERT_EQ(run_loads("results", true).code, 1);
  browser->open(folder / "results/index.html", "#fault-1");
  const std::string path = "PATH='" + std::filesystem::path(program).parent_path().string() + "':$PATH; ";
  for (const std::string step : {"show", "reduce", "export"}) {
    const std::string button = "visible('[aria-label*=\" " + step + " \"]')[0]";
    act(button + ".click()");
    browser->wait_for(button + ".innerText === 'Copied'");
    const Finished finished = run_program({"sh", "-c", path + browser->clipboard()}, folder);
    EXPECT_EQ(finished.code, 0) << step << finished.err;
  }
}

TEST_F(Page, AFaultListsItsCasesAndKeepsADriversTextAsText) {
  const std::string markup = "</pre></script><script>document.write('<img src=x>')</script>{{ seed }}";
  RunReport gpu = with_a_fault(markup + "\x02");
  gpu.record.devices[0].capabilities.identity.device_name = "<img src=x>";
  open({gpu, without("soft")});
  EXPECT_THAT(text_of("#verdicts p"), HasSubstr("<img src=x> · Acme"));
  EXPECT_EQ(seen("document.querySelectorAll(\"[src], link, [href*='//']\").length + visible('aside').length"), "0");
  EXPECT_EQ(text_of(".faults li"), "1. mismatch in khr.a 2 new failures");

  act("click('td[data-state=failing] a')");
  EXPECT_EQ(text_of("aside summary"), "khr.a: 2 cases; in common: only col; no such case passed");
  EXPECT_THAT(text_of("aside li"), testing::EndsWith(" | khr.a/s8_u8_s32_s32_16x16x32_sat/col/pad8 8 differ"));
  EXPECT_EQ(text_of(".message"), markup + "\\x02");
  EXPECT_THAT(text_of(".bundle"), HasSubstr("The rerun command above writes one"));
  act("click('.close')");
  EXPECT_EQ(seen("document.activeElement.closest('td').dataset.state"), "failing");
}

TEST_F(Page, TheAddressKeepsTheView) {
  open({with_a_fault(), without("soft")});
  act("enter('words', 'entries'); enter('show', 'failing'); click('[name=absent]'); "
      "visible('[name=device]')[1].click()");
  const std::string view = "words=entries show=failing absent=on device=gpu: gpu: s8_u8_s32_s32_16x16x32_sat";
  EXPECT_EQ(seen("view()"), view);
  browser->leave_by("location.reload()");
  EXPECT_EQ(seen("view()"), view);
  browser->leave_by("location.href = '../gpu/index.html'");
  browser->leave_by("history.back()");
  EXPECT_EQ(seen("view()"), view);

  act("click('.faults a')");
  act("enter('words', 'families'); history.back()");
  browser->wait_for("location.hash === ''");
  EXPECT_EQ(seen("view()"), view);
}

TEST_F(Page, RowsAreFilteredByStateAndByWhatIsAdvertised) {
  const auto rounding = [](const char* way) -> Result {
    return {"", "khr.b/x", {.measurements = {{"fingerprint/f16_f16_f32_f32_16x8x32/rounding", way}}}};
  };
  open({run_of({failing("khr.a/x"), rounding("to zero")}), run_of({passing("khr.a/x"), rounding("up")}, "soft")});
  EXPECT_EQ(seen("enter('words', 'fingerprint'); rowTexts()"), "f16_f16_f32_f32_16x8x32 rounding | to zero | up");
  EXPECT_EQ(rows_for("BlockLoads"), "");
  EXPECT_THAT(seen("click('[name=absent]'); rowNames()"), HasSubstr("cooperativeMatrixBlockLoads"));
  EXPECT_EQ(seen("enter('words', 'families'); enter('show', 'different'); rowNames()"), "khr.a");
  // A state has a sign, so that colour is never the only difference.
  EXPECT_EQ(seen("visible('#devices td[data-state]').map(e => getComputedStyle(e, '::before').content).join()"),
            R"("✕","✓")");
}

TEST_F(Page, TheFilterKnowsTypesAndMultiples) {
  RunReport flexible = without("flexible");
  Entry granule = f16_entry;
  granule.k = 8;
  flexible.record.devices[0].capabilities.entries = {s8_entry};
  flexible.record.devices[0].capabilities.flexible_entries = {granule};
  RunReport fixed = without("gpu");
  fixed.record.devices[0].capabilities.entries = {f16_entry, s8_entry, bf16_entry};
  fixed.record.devices[0].capabilities.flexible_entries = {};
  open({flexible, fixed});
  EXPECT_EQ(rows_for("16x16x16"), "bf16_bf16_f32_f32_16x16x16 | f16_f16_f32_f32_16x8x8");
  EXPECT_EQ(rows_for("f16_f16_f32_f32_16x16x16"), "f16_f16_f32_f32_16x8x8");
  for (const char* word : {"f16", "FP16", "f16_"})
    EXPECT_EQ(rows_for(word), "f16_f16_f32_f32_16x8x32 | f16_f16_f32_f32_16x8x8") << word;
  EXPECT_THAT(seen("rowTexts()"), HasSubstr("not advertised The multiples of f16_f16_f32_f32_16x8x8 cover it."));
  EXPECT_EQ(rows_for("int8"), "s8_u8_s32_s32_16x16x32_sat | s8_u8_s32_s32_16x16x32_sat_wg256");
}

TEST_F(Page, ARuleHasItsWordingAndTheReasonWhyItIsNotTested) {
  const std::string khr = "VK_KHR_cooperative_matrix";
  RunReport run = run_of({passing("khr.a/x"), {"", "khr.far", unsupported_verdict("the device lacks room")}});
  run.record.devices[0].rule_list = {{khr},
                                     {{"r.hard", khr, "Be `fair`.", "It cannot be seen."},
                                      {"r.far", khr, "Reach far.", "", {"khr.far"}},
                                      {"r.other", khr, "Add up.", "", {"khr.far", "khr.b"}},
                                      {"r.some", khr, "Wrap.", "", {"khr.a"}}}};
  run.record.devices[0].rule_list.extensions.emplace_back("VK_EXT_pipeline_robustness");
  run.record.devices[0].capabilities.extensions.emplace_back("VK_EXT_pipeline_robustness");
  open({run});
  EXPECT_THAT(text_of("#verdicts li"), HasSubstr("VK_EXT_pipeline_robustness does not apply"));
  EXPECT_EQ(seen("enter('words', 'rules'); rowTexts()"),
            "r.hard Be fair. | not tested No case tests it. It cannot be seen. | "
            "r.far Reach far. | does not apply No case can run, as the device lacks room. | "
            "r.other Add up. | not tested This run selected no case of it. | "
            "r.some Wrap. | not tested No case of khr.a checked it in this run.");
  EXPECT_THAT(text_of("#verdicts li"), HasSubstr("0 of 3 rules checked"));
}

TEST_F(Page, ARuleThatTheDevicesModesExcludeDoesNotApply) {
  // The profile cannot flush subnormals, but runs the family. One small shard is enough to tell.
  ASSERT_EQ(coopcheck({"run", "--device", "reference:rdna3", "--shard", "1/200", "--compile-only"}).code, 0);
  browser->open(folder / "results/index.html");
  EXPECT_THAT(seen("enter('words', 'denorm_flush'); rowTexts()"), HasSubstr("| does not apply No case of it fits"));
  EXPECT_THAT(seen("enter('words', 'khr.float.rte'); rowTexts()"),
              AllOf(HasSubstr("rte"), Not(HasSubstr("not apply"))));
}

TEST_F(Page, ALargePictureGivesTheSizeOfItsMatrix) {
  Result wrong = failing("khr.a/x");
  for (int row = 0; row < 128; ++row) wrong.verdict.picture += "........########\n";
  wrong.verdict.pictured = {512, 16, 1866};
  open({run_of({wrong})});
  act("click('.faults a')");
  EXPECT_THAT(text_of("figcaption"), AllOf(HasSubstr("512 rows × 16 columns, 1866 wrong"), HasSubstr("for 4 × 1 ")));
}

TEST_F(Page, APhoneShowsEveryVerdictAtOnceAndBreaksNoWord) {
  RunReport known = run_of({failing("khr.a/x"), passing("khr.a/y")}, "nvidia_geforce_rtx_4090_laptop_gpu");
  known.results[0].expected = true;
  known.results[0].comment = "Mesa: `OpCopyMemory` of a matrix is refused";
  open({with_a_fault(), known, run_of({{"", "khr.a/x", {.status = Status::compiled}}}, "radv"), without("soft")}, 390);
  EXPECT_EQ(seen("inSight('#overview li')"),
            "gpu new failures 2 unexpected | nvidia_geforce_rtx_4090_laptop_gpu known failures | radv compiled only | "
            "soft no failure");
  EXPECT_EQ(seen("document.documentElement.scrollWidth <= innerWidth"), "true");
  EXPECT_EQ(seen("click('[name=absent]'); brokenWords()"), "[]");
  EXPECT_EQ(text_of(".faults code"), "OpCopyMemory");
  EXPECT_THAT(text_of("body"), Not(HasSubstr("`")));
  // A device has one name throughout.
  EXPECT_EQ(seen("visible('#verdicts h3').map(e => e.innerText.split(' ')[0]).join(' | ')"),
            text_of("#devices thead th"));
}

TEST_F(Page, ALinkAtTheTopKeepsTheDevicesNamesInSight) {
  open({with_a_fault(), without("soft")});
  for (const std::string section : {"Rules", "Families", "Entries", "Features", "Features"}) {
    act("scrollTo(0, 0); click('nav a', '" + section + "')");
    EXPECT_EQ(seen("inSight('#devices thead th')"), "gpu | soft") << section;
    EXPECT_THAT(seen("inSight('th[scope=rowgroup]')"), HasSubstr(section));
  }
}

TEST_F(Page, TheCardsAgreeWithTheMatrix) {
  // Compiling fails for bf16 only, which is that extension's fault, and for NV2 in a case that cites a rule of KHR.
  RunReport compiler = run_of({{"", "khr.a/f16_f16_f32_f32_16x8x32", {.status = Status::compiled}},
                               failing("khr.a/bf16_bf16_f32_f32_16x16x16"),
                               failing("nv2.a/x")});
  Capabilities& capabilities = compiler.record.devices[0].capabilities;
  capabilities.extensions.emplace_back("VK_KHR_shader_bfloat16");
  compiler.record.devices[0].rule_list = rule_list_for(capabilities);
  for (Result& result : compiler.results) {
    result.needs = {Feature::cooperative_matrix};
    result.rules = {"khr.mul_add.product"};
  }
  compiler.results[1].rules.emplace_back("bfloat16.matrix");
  compiler.results[2].needs.add(Feature::nv2_reductions);
  RunReport plain = run_of({passing("khr.a/bf16_bf16_f32_f32_16x16x16")}, "plain");
  plain.record.devices[0].capabilities.features = {Feature::cooperative_matrix, Feature::bfloat16_matrix};
  open({compiler, plain});
  EXPECT_THAT(text_of("#device-0 li"), HasSubstr("VK_KHR_cooperative_matrix compiled only"));
  EXPECT_EQ(seen("disagreements()"), "[]");
  EXPECT_THAT(seen("enter('words', 'khr.mul_add.product'); rowTexts()"), HasSubstr("| compiles 1 compiled |"));
  EXPECT_EQ(seen("enter('words', 'nv2.a'); rowTexts()"), "nv2.a | failing 1 of 1 fault\u00a02 | not advertised");
  EXPECT_THAT(text_of("#device-1 li"), HasSubstr("VK_NV_cooperative_matrix2 not tested no feature advertised"));
}

TEST_F(Page, SpeedsComeFastestFirstForEachTypeAndEachUnitHasItsScale) {
  Entry large = f16_entry;
  large.m = 32;
  RunReport run = run_of({{"",
                           "throughput.matrix/x",
                           {.measurements = {{"throughput/" + name_of(f16_entry), "100 TFLOPS +- 1"},
                                             {"throughput/" + name_of(large), "400 TFLOPS +- 1"},
                                             {"throughput/" + name_of(bf16_entry), "200 TFLOPS +- 1"},
                                             {"throughput/" + name_of(s8_entry), "800 TOPS +- 1"}}}}});
  run.record.devices[0].capabilities.entries.push_back(large);
  open({run});
  EXPECT_EQ(
      rows_for("speed"),
      "f16_f16_f32_f32_32x8x32 | f16_f16_f32_f32_16x8x32 | bf16_bf16_f32_f32_16x16x16 | s8_u8_s32_s32_16x16x32_sat");
  EXPECT_EQ(seen("visible('meter').map(e => e.value)"), "[1,0.25,0.5,1]");
}

TEST_F(Page, AKnownFaultHasItsWriteUp) {
  const std::string name = "khr.signedness/f_to_s_f16_to_u8/f16_a_8x8";
  ASSERT_EQ(coopcheck({"run", "--device", "bundled", "--baseline", "/dev/null", "--filter", name}).code, 1);
  ASSERT_EQ(coopcheck({"report", "results", "--out", "all"}).code, 1);
  browser->open(folder / "all/index.html", "#fault-1");
  EXPECT_THAT(text_of("aside h2"), HasSubstr("lavapipe: conversions take their signedness from the types"));
  EXPECT_THAT(text_of(".sighting"),
              AllOf(HasSubstr("fault, seen in llvmpipe Mesa "), HasSubstr("--accept-known-faults")));
  EXPECT_THAT(seen("click('.write-up summary'); textOf('.write-up pre')"), HasSubstr("OpConvertSToF"));
}

}  // namespace
}  // namespace coopcheck::page_test
