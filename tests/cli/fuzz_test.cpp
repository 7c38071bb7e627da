#include "framework/files/text_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck {
namespace {

using testing::HasSubstr;

using Fuzz = Command;

TEST_F(Fuzz, ACorrectDriverPassesEveryProgram) {
  const Finished finished = coopcheck({"fuzz", "--device", "reference:all", "--count", "60", "--seed", "5000"});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  EXPECT_THAT(read_file(folder / "results/fuzz/reference_all/findings.txt"), HasSubstr("60 programs"));
  EXPECT_THAT(finished.out, HasSubstr("0 failed, 0 findings; go on with --seed 5060"));
}

TEST_F(Fuzz, NeedsALimit) {
  const Finished finished = coopcheck({"fuzz", "--device", "bundled"});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr("--seconds"));
  EXPECT_EQ(coopcheck({"fuzz", "--device", "bundled", "--count", "0"}).code, 2);
}

TEST_F(Fuzz, RefusesANameThatIsNoProgram) {
  const std::string name = "khr.generated/f16_f16_f32_f32_8x8x8/seed1/00000000";
  const Finished finished = coopcheck({"fuzz", "--device", "bundled", "--reduce", name});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr(name));
  EXPECT_EQ(coopcheck({"run", "--device", "bundled", "--filter", name}).code, 2);
}

}  // namespace
}  // namespace coopcheck
