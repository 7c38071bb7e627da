#include "tests/support/command.hpp"

namespace coopcheck::caselist_test {
namespace {

using testing::HasSubstr;

const std::string quick = "khr.construct/f16_a_16x16/row";
const std::string costly = "khr.load_padded/f16_a_16x16/row/buffer/farther_stride";

class CaseList : public Command {
 protected:
  [[nodiscard]] Finished with_list(const std::string& content, std::vector<std::string> arguments = {"list"}) const {
    arguments.insert(arguments.end(), {"--device", "reference:rdna3", "--caselist", file_with(content, "cases.txt")});
    return coopcheck(arguments);
  }

  void expect_refusal(const std::string& content, const std::string& words) const {
    for (const char* command : {"list", "run"}) {
      const Finished finished = with_list(content, {command});
      EXPECT_EQ(finished.code, 2) << content;
      EXPECT_THAT(finished.err, HasSubstr(words));
    }
  }

  const std::string both = quick + "\n" + costly + "\n";
};

TEST_F(CaseList, ItSelectsExactlyItsNamesHoweverItWasSaved) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : both) utf16.append({letter, '\0'});
  const std::string untidy = "\xef\xbb\xbf# mine\r\n\r\n " + costly + "\t\r\n" + quick + "\r\n" + costly;
  for (const std::string& content : {both, utf16, untidy}) {
    EXPECT_EQ(with_list(content).out, both);
  }
}

TEST_F(CaseList, AFilterNarrowsIt) {
  EXPECT_EQ(with_list(both, {"list", "--filter", "khr.load_*"}).out, costly + "\n");
  EXPECT_EQ(with_list(both, {"list", "--filter", "!khr.load_*"}).out, quick + "\n");
}

TEST_F(CaseList, AFamilysNameStandsForItsTierAndAnUnsupportedFamilyForItsNames) {
  EXPECT_EQ(with_list("khr.construct\n").out,
            coopcheck({"list", "--device", "reference:rdna3", "--filter", "khr.construct"}).out);
  EXPECT_EQ(with_list("qcom.bitcast/there/f16_to_f32/bytes32/literal/uniform\n").out, "qcom.bitcast\n");
}

TEST_F(CaseList, ALineThatNamesNoCaseIsRefusedWithItsPlace) {
  expect_refusal(both + "khr.construct/f16_a_16x16\nkhr.nothing/x\n",
                 "cases.txt:3: no chosen device has the case khr.construct/f16_a_16x16, nor those of 1 later line");
  expect_refusal("khr.generated/f16_f16_f32_f32_16x16x16/seed0/00000000\n", "cases.txt:1: no chosen device has");
  expect_refusal(both + quick + ",Fail\n", "cases.txt:3: \"" + quick + ",Fail\" has a character");
  expect_refusal("khr.*\n", "with no pattern");
  expect_refusal("# nothing\n", "names no case");
}

TEST_F(CaseList, ShardsShareItAndOnlyTheSameListResumes) {
  EXPECT_EQ(with_list(both, {"run", "--shard", "1/2", "--out", "a"}).code, 0);
  EXPECT_EQ(with_list(both, {"run", "--shard", "2/2", "--out", "b"}).code, 0);
  EXPECT_EQ(coopcheck({"report", "a", "b", "--out", "all"}).code, 0);
  EXPECT_THAT(results("all"), testing::ElementsAre(testing::Key(quick), testing::Key(costly)));
  EXPECT_THAT(read_file(folder / "a/run.json"), HasSubstr("cases.txt"));

  const std::vector<std::string> resume{"run", "--shard", "1/2", "--out", "a", "--resume"};
  EXPECT_EQ(with_list(both, resume).code, 0);
  EXPECT_THAT(with_list(quick, resume).err, HasSubstr("cannot resume"));
}

}  // namespace
}  // namespace coopcheck::caselist_test
