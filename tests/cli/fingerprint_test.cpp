#include "tests/support/command.hpp"

namespace coopcheck::fingerprint_test {
namespace {

class Fingerprint : public Command {
 protected:
  // Of the reference driver under a variation.
  [[nodiscard]] std::string row_of(const std::string& variation,
                                   const std::string& entry = "f16_f16_f32_f32_16x16x16") const {
    const std::string name = "khr.fingerprint/" + entry;
    EXPECT_EQ(
        coopcheck({"run", "--device", "reference:all", "--filter", name}, {{"COOPCHECK_VARIATION", variation}}).code,
        0);
    const std::map<std::string, std::string> measured = results().at(name).verdict.measurements;
    const std::string prefix = "fingerprint/" + entry + "/";
    std::string row = measured.at(prefix + "fused_products");
    for (const char* aspect : {"fraction_bits", "rounding", "subnormal_inputs"})
      row += "; " + measured.at(prefix + aspect);
    return row;
  }
};

TEST_F(Fingerprint, RecognisesEachWayInWhichTheReferenceDriverSums) {
  EXPECT_EQ(row_of("sum_sequential"), "1; 23; nearest even; kept");
  EXPECT_EQ(row_of("sum_backwards"), "1; 23; nearest even; kept");
  EXPECT_EQ(row_of("sum_truncating"), "1; 23; toward zero; kept");
  EXPECT_EQ(row_of("sum_like_volta"), "4; 23; toward zero; kept");
  EXPECT_EQ(row_of("sum_like_ampere"), "8; 24; toward zero; kept");
  EXPECT_EQ(row_of("sum_like_hopper"), "16; 25; toward zero; kept");
  EXPECT_EQ(row_of("sum_like_cdna2"), "at most 2; 23; nearest even; flushed");
}

TEST_F(Fingerprint, MeasuresOtherTypes) {
  EXPECT_EQ(row_of("sum_like_hopper", "bf16_bf16_f32_f32_16x16x16"), "16; 25; toward zero; kept");
  EXPECT_EQ(row_of("sum_like_hopper", "e4m3_e5m2_f32_f32_16x16x16"), "16; 13; inconclusive; kept");
  EXPECT_EQ(row_of("sum_sequential", "f64_f64_f64_f64_16x8x8"), "1; 52; nearest even; kept");
}

}  // namespace
}  // namespace coopcheck::fingerprint_test
