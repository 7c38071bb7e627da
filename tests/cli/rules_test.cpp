#include <nlohmann/json.hpp>

#include "framework/model/rules.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::rules_test {
namespace {

using testing::HasSubstr;
using RulesCommand = Command;

TEST_F(RulesCommand, ItPrintsFamiliesReasonsAndCapsWithNoDriver) {
  const Finished finished = coopcheck({"rules"}, {{"VK_DRIVER_FILES", "absent.json"}});
  EXPECT_EQ(finished.code, 0);
  for (const Rule& rule : all_rules()) EXPECT_THAT(finished.out, HasSubstr("\n  " + std::string(rule.id) + " ("));
  for (const char* part :
       {"\nVK_NV_cooperative_matrix2\n", "    families: khr.mul_add_flags\n", " khr.load_robust(some)",
        "    not tested: It has no cooperative-matrix type or instruction.\n",
        "  qcom.packing_order (coopcheck's policy; see ", " has at most 16384 elements.\n    why: Larger ones"}) {
    EXPECT_THAT(finished.out, HasSubstr(part));
  }
}

TEST_F(RulesCommand, ItsJsonHasTheSame) {
  const auto json = nlohmann::json::parse(coopcheck({"rules", "--json"}).out);
  EXPECT_EQ(json.at("format_version"), 1);
  EXPECT_EQ(json.at("rules").size(), all_rules().size());
  EXPECT_THAT(json.at("rules"), testing::Contains(nlohmann::json::parse(R"({
      "id": "nv2.reduce.2x2", "extension": "VK_NV_cooperative_matrix2",
      "features": ["cooperativeMatrixReductions of VK_NV_cooperative_matrix2"], "multiplies": "anything",
      "place": "SPV_NV_cooperative_matrix2, OpCooperativeMatrixReduceNV",
      "text": "Each aligned block of 2 by 2 is combined into one element.", "policy": false,
      "families": [{"name": "nv2.reduce", "conditions": "reduction=2x2"}], "untested": ""})")));
  const auto& caps = json.at("caps");
  const auto cap =
      std::find_if(caps.begin(), caps.end(), [](const auto& x) { return x.at("numbers").dump() == "[65535]"; });
  ASSERT_NE(cap, caps.end());
  EXPECT_EQ(cap->at("limit"), "A stride is at most 65535 bytes.");
  EXPECT_THAT(cap->at("families").get<std::vector<std::string>>(), testing::Contains("nv2.workgroup_store"));
}

TEST_F(RulesCommand, ALongListHasEachCasesRulesAndMarksWhatIsUnsupported) {
  const std::string row = "khr.load_padded/f16_a_16x16/row/";
  const Finished finished = coopcheck({"list", "--long", "--device", "reference:rdna3", "--filter", row + "buffer/pad0",
                                       "--filter", row + "address/pad0", "--filter", "nv2.reduce"});
  EXPECT_THAT(finished.out, HasSubstr(row + "buffer/pad0\tkhr.load.address\n"));
  EXPECT_THAT(finished.out, HasSubstr(row + "address/pad0\tkhr.load.address khr.memory.buffer_address\n"));
  EXPECT_THAT(finished.out, HasSubstr("nv2.reduce\tunsupported: the device lacks the feature cooperativeMatrixRed"));
}

TEST_F(RulesCommand, AFailureAndItsBundleCiteTheRuleOfTheCase) {
  const std::string name = "khr.load_padded/u8_b_16x16/col/buffer/pad32";
  const std::string rule = "rule: khr.load.address (SPV_KHR_cooperative_matrix, Cooperative Matrix Layout)";
  EXPECT_EQ(
      coopcheck({"run", "--device", "reference:rdna3", "--filter", name}, {{"COOPCHECK_FAULT", "load_stride_rounded"}})
          .code,
      1);
  const Verdict verdict = results().at(name).verdict;
  EXPECT_THAT(verdict.message, HasSubstr(rule));
  EXPECT_THAT(read_file(folder / "results" / verdict.bundle / "bundle.json"),
              HasSubstr(R"("rule": ")" + rule.substr(6) + '"'));
}

}  // namespace
}  // namespace coopcheck::rules_test
