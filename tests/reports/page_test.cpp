#include <unistd.h>

#include "framework/files/text.hpp"
#include "tests/support/saved_runs.hpp"

namespace coopcheck::page_test {
namespace {

using testing::HasSubstr;

class Page : public SavedRuns {
 protected:
  void SetUp() override {
    const char* const search =
        R"(command -v "${BROWSER_FOR_TESTS:-chromium}" || command -v chromium-browser || command -v google-chrome)";
    browser_ = trimmed(run_program({"sh", "-c", search}, folder).out);
    if (browser_.empty()) GTEST_SKIP() << "no chromium or google-chrome on PATH, and no BROWSER_FOR_TESTS";
  }

  // What visitor.js saw on the page.
  [[nodiscard]] std::string visit(const std::string& page) const {
    const std::string visitor = read_file(COOPCHECK_TEST_FOLDER "/visitor.js");
    std::vector<std::string> command{
        browser_,
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=" + (folder / "browser").string(),
        "--dump-dom",
        file_with(read_file(folder / page) + "<script>" + visitor + "</script>", "visited.html")};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");  // It does not start as root otherwise.
    const Finished finished = run_program(command, folder);
    EXPECT_EQ(finished.code, 0) << finished.err;
    return finished.out;
  }

 private:
  std::string browser_;
};

TEST_F(Page, APlantedFaultsTileIsDrawn) {
  ASSERT_EQ(run_loads("results", true).code, 1);
  const std::string seen = visit("results/index.html");
  const size_t start = seen.find("khr.load_padded/s8_b_");
  ASSERT_NE(start, std::string::npos) << seen;
  Verdict first = results().at(seen.substr(start, seen.find(' ', start) - start)).verdict;
  std::ranges::replace(first.picture, '\n', '/');
  EXPECT_THAT(first.picture, HasSubstr("#"));
  EXPECT_THAT(seen, HasSubstr("\npicture: " + first.picture));
  EXPECT_THAT(seen, HasSubstr(first.message.substr(0, first.message.find('\n'))));
  // A load names no entry, and counts for those that use its type.
  EXPECT_THAT(seen, testing::ContainsRegex("\ngrid: khr.load_padded: [^\n]*u8_s8_s32_s32_16x16x16 failing"));
  EXPECT_THAT(seen, testing::ContainsRegex("\ngrid: [^\n]*s8_u8_s32_s32_16x16x16 verified"));
  EXPECT_THAT(seen, testing::ContainsRegex("\ngrid: [^\n]*f16_f16_f32_f32_16x16x16 not tested"));
  EXPECT_THAT(seen, HasSubstr("Bundle: failures/reference_rdna3/"));
}

TEST_F(Page, ItOpensWithTheVerdictAndLeadsFromAFaultToItsCommands) {
  const std::string markup = "</pre></script><script>document.write('<img src=x>')</script>{{ seed }}\x1b";
  const std::string entry = "khr.a/s8_u8_s32_s32_16x16x32_sat";
  Result wrong = failing(entry + "/col/pad1", markup);
  wrong.verdict.picture = "##.#\n....\n.###\n";
  const auto rounding = [](const char* way) -> Result {
    return {.name = "khr.b/x", .verdict = {.measurements = {{"fingerprint/f16_f16_f32_f32_16x8x32/rounding", way}}}};
  };
  RunReport gpu = run_of({wrong, failing(entry + "/col/pad8"), passing(entry + "/row/pad1"), rounding("to zero")});
  gpu.record.devices[0].capabilities.identity.device_name = "<img src=x>";
  for (Result& result : gpu.results) result.role = Role::multiply;
  RunReport cpu = run_of({passing(entry + "/col/pad1"), rounding("to nearest")}, "soft");
  cpu.record.devices[0].capabilities.identity.device_type = DeviceType::cpu;
  std::erase(cpu.record.devices[0].capabilities.entries, bf16_entry);
  save("a", gpu);
  save("b", cpu);
  ASSERT_EQ(coopcheck({"report", "a", "b", "--out", "all"}).code, 1);

  const std::string seen = visit("all/index.html");
  for (const char* line :
       {"\ndevices: &lt;img src=x&gt; hardware | Example GPU software\n",
        "\nverdicts: VK_KHR_cooperative_matrix new failures 2 new, 0 of ",
        " | VK_KHR_cooperative_matrix no failure 0 of ",
        "\nfaults: 1. mismatch in khr.a 2 new failures\n",
        "\nsigns: \"–\"\"○\"\"✓\"\"✕\"none\n",
        "\noutside: 0\n",
        "\nwords: bf16_bf16_f32_f32_16x16x16 | not tested | not advertised\n",
        "\nfingerprints: f16_f16_f32_f32_16x8x32 rounding | to zero | to nearest\n",
        "\ndifferent: khr.a\n",
        "\nunasked: \n",
        "\nasked: cooperativeMatrixBlockLoads ",
        "\nfailing: s8_u8_s32_s32_16x16x32_sat | cooperativeMatrix VK_KHR_cooperative_matrix | khr.a\n",
        "\nclosed: 0\n",
        "\npanel: khr.a: 2 cases; in common: only col; no such case passed | ",
        "khr.a/s8_u8_s32_s32_16x16x32_sat/col/pad1 mismatch | ",
        "&lt;/pre&gt;&lt;/script&gt;&lt;script&gt;document.write('&lt;img src=x&gt;')&lt;/script&gt;{{ seed }}\\x1b | ",
        "\ncommands: coopcheck run --device gpu --seed 0 --filter khr.a/s8_u8_s32_s32_16x16x32_sat/col/pad1 ",
        "/pad1 --out all/rerun --baseline /dev/null | coopcheck show khr.a/",
        " | coopcheck reduce khr.a/",
        " | coopcheck export all/reduced-",
        "\npicture: ##.#/..../.###/\n",
        "\nescaped: 0\n",
        "\nfrom_cell: 1. mismatch",
        "\nunticked: 1 column, 0 rows\n"}) {
    EXPECT_THAT(seen, HasSubstr(line));
  }
}

}  // namespace
}  // namespace coopcheck::page_test
