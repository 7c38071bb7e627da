#include "tests/support/command.hpp"

namespace coopcheck::example_test {
namespace {

using testing::HasSubstr;

// Its program is the command line with the example as its only family.
class Example : public Command {
 protected:
  Example() { program = COOPCHECK_EXAMPLE_PROGRAM; }
};

TEST_F(Example, TheManualHasItWordForWord) {
  const std::filesystem::path source = COOPCHECK_SOURCE_FOLDER;
  const std::string page = read_file(source / "docs/writing-a-family.md");
  EXPECT_THAT(page, HasSubstr("```cpp\n" + read_file(source / "tests/example/khr/copy.cpp") + "```\n"));
  EXPECT_THAT(page, HasSubstr("```glsl\n" + read_file(source / "tests/example/khr/copy.comp") + "```\n"));
}

TEST_F(Example, ItPassesOnACorrectDriverAndCatchesAFault) {
  const std::vector<std::string> run{"run", "--device", "reference:rdna3", "--tier", "full"};
  EXPECT_EQ(coopcheck(run).code, 0);
  EXPECT_EQ(results().size(), 2 * 3 * 3);
  EXPECT_EQ(coopcheck(run, {{"COOPCHECK_FAULT", "load_stride_rounded"}}).code, 1);
}

TEST_F(Example, TheQuickTierFollowsItsRule) {
  const std::string names = coopcheck({"list", "--device", "reference:rdna3"}).out;
  EXPECT_THAT(names, testing::AllOf(HasSubstr("/row/"), HasSubstr("/col/"), testing::Not(HasSubstr("lines5"))));
}

TEST_F(Example, ANameRunsEvenIfTheSampleLacksIt) {
  const std::string name = "khr.copy/row/f16_a_16x16/lines5";
  EXPECT_THAT(coopcheck({"list", "--device", "reference:h200", "--tier", "full"}).out, testing::Not(HasSubstr(name)));
  EXPECT_EQ(coopcheck({"run", "--device", "reference:h200", "--filter", name}).code, 0);
  EXPECT_THAT(
      results().at(name).params,
      testing::UnorderedElementsAre(Param("layout", "row"), Param("type", "f16_a_16x16"), Param("stride", "lines5")));
}

}  // namespace
}  // namespace coopcheck::example_test
