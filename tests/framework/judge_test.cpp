#include "framework/judge/judge.hpp"
#include "cases/support/family.hpp"
#include "framework/judge/element.hpp"
#include "framework/judge/soundness.hpp"
#include "reference/product.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::judge_test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A multiply's case, and a perfect device's answer to it.
class Judging : public testing::Test {
 protected:
  explicit Judging(Multiply (*make)(const Entry&, Random&) = structure_multiply) {
    Random random(1);
    data = make(f16_entry, random);
    dispatch.buffers = buffers(plain_input("a", f16_entry.a_type(), {data.a}), output("out", data.result, addresses));
    frames = framed_buffers(dispatch);
    for (uint32_t row = 0; row < 16; ++row) {
      for (uint32_t column = 0; column < 8; ++column) set(row, column, ideal(row, column));
    }
  }

  [[nodiscard]] double ideal(uint32_t row, uint32_t column) const {
    return decode(Component::f32, data.result.ideal.bits(row, column));
  }
  void set(uint32_t row, uint32_t column, double value) {
    write_bits(frames[1], guard_bytes + addresses(row, column), 4, encode(Component::f32, value));
  }
  [[nodiscard]] std::string fault() const {
    const Verdict verdict = judge(dispatch, frames);
    return verdict.kind == FailureKind::mismatch ? verdict.message : "(passed)";
  }

  Addresses addresses = addresses_of(f16_entry.result_type(), {.stride = 48});
  Multiply data;
  Dispatch dispatch;
  std::vector<Bytes> frames;
};

TEST_F(Judging, TheRightAnswerPasses) {
  EXPECT_NO_THROW(require_sound(dispatch));
  EXPECT_EQ(judge(dispatch, frames), Verdict{});
}

TEST_F(Judging, OneElementOffByHalfAUnitFails) {
  set(3, 5, ideal(3, 5) + (0.49 * structure_unit));
  EXPECT_EQ(fault(), "(passed)");
  set(3, 5, ideal(3, 5) + (0.5 * structure_unit));
  EXPECT_THAT(fault(), HasSubstr("1 of 128 elements of out differ: row 3; column 5"));
}

TEST_F(Judging, ANanFails) {
  set(15, 7, std::nan(""));
  EXPECT_THAT(fault(), HasSubstr("out(15,7) = nan"));
}

TEST(Grade, AnyNanPassesForANanAndNothingElseDoes) {
  const Reals values = tabulate(1, 1, [](uint32_t, uint32_t) { return std::nan(""); });
  Expected expected{.ideal = encode(Component::f32, values)};
  expected.allowed = map_grid(values, [](double x) { return point(x); });
  for (const uint64_t bits : {0x7fc00000U, 0xff800001U}) EXPECT_EQ(grade(expected, 0, bits), Grade::right);
  for (const uint64_t bits : {0U, 0x7f800000U}) EXPECT_EQ(grade(expected, 0, bits), Grade::wrong);
}

TEST_F(Judging, AnUnwrittenOutputFailsInEveryElement) {
  frames = framed_buffers(dispatch);
  EXPECT_THAT(fault(), HasSubstr("128 of 128 elements of out differ: every row; every column; they were not written"));
}

TEST_F(Judging, ATouchedGuardOrPaddingOrInputFails) {
  const auto fault_after_touching = [this](size_t buffer, size_t offset) {
    frames[buffer][offset] ^= 1U;
    std::string message = fault();
    frames[buffer][offset] ^= 1U;
    return message;
  };
  EXPECT_THAT(fault_after_touching(1, guard_bytes - 1), HasSubstr("1 bytes before its start"));
  EXPECT_THAT(fault_after_touching(1, frames[1].size() - guard_bytes), HasSubstr("0 bytes past its end"));
  EXPECT_THAT(fault_after_touching(1, guard_bytes + 32), HasSubstr("outside the tile; the first is at byte 32"));
  EXPECT_THAT(fault_after_touching(0, guard_bytes), HasSubstr("although it is only read"));
}

TEST_F(Judging, DataBeyondTheStructureLimitIsRejected) {
  data.c.bits(0, 0) = encode(Component::f32, 2048 * structure_unit);
  dispatch.buffers[1].checks[0].expected =
      structure_bound(multiply_add(data.a, data.b, data.c), Component::f32, Component::f32, structure_unit);
  EXPECT_THAT([this] { require_sound(dispatch); },
              ThrowsMessage<SuiteError>(HasSubstr("structure limit of f32 is 2048")));
}

TEST_F(Judging, AToleranceThatPassesZeroOrAnUnwrittenOutputIsRejected) {
  Buffer& out = dispatch.buffers[1];
  put(out, data.result.ideal, addresses);
  EXPECT_THAT([this] { require_sound(dispatch); }, ThrowsMessage<SuiteError>(HasSubstr("unwritten")));
  out.checks[0].expected.allowed = Bounds(16, 8, {-1e6, 1e6});
  EXPECT_THAT([this] { require_sound(dispatch); }, ThrowsMessage<SuiteError>(HasSubstr("all-zero")));
}

class JudgingPrecision : public Judging {
 protected:
  JudgingPrecision() : Judging(precision_multiply) {}
};

TEST_F(JudgingPrecision, WarnsBeyondTheExpectedBoundAndFailsBeyondTheOuter) {
  const double scale = 3 * 33 * multiply_add(data.a, data.b, data.c).magnitude(0, 0);
  set(0, 0, ideal(0, 0) + (0.9 * scale * 0x1p-23));
  EXPECT_EQ(judge(dispatch, frames), Verdict{});
  set(0, 0, ideal(0, 0) + (1.1 * scale * 0x1p-23));
  EXPECT_EQ(fault(), "(passed)");
  EXPECT_THAT(judge(dispatch, frames).warning, HasSubstr("less precise"));
  set(0, 0, ideal(0, 0) + (1.1 * scale * 0x1p-10));
  EXPECT_THAT(fault(), HasSubstr("policy"));
}

TEST(Data, EveryTermOfALongStructureSumContributes) {
  Entry entry = f16_entry;
  entry.c = entry.result = Component::f16;
  entry.k = 1000;
  Random random(2);
  const Multiply data = structure_multiply(entry, random);
  const Reals uses = multiply_add(encode(entry.a, Reals(1, entry.m, 1)), data.a, {entry.a, {1, entry.k}}).magnitude;
  EXPECT_GT(std::ranges::min(uses.values), 0);
  EXPECT_LE(data.result.structure.value_or(StructureClaim{.peak_units = 1e9}).peak_units, 256);
}

TEST(Data, DistinctValuesAreDistinctAndNormal) {
  for (const Component type : all_components) {
    Random random(3);
    const Matrix matrix = distinct_values(type, 14, 16, random);
    EXPECT_EQ(std::set(matrix.bits.values.begin(), matrix.bits.values.end()).size(), 224) << name_of(type);
    for (const double value : decode(matrix).values) ASSERT_TRUE(std::isnormal(value)) << name_of(type);
  }
}

// The first output of SplitMix64 from 0, and FNV-1a's test vector: data must never depend on the platform.
TEST(Data, TheGeneratorIsFixed) {
  EXPECT_EQ(Random(0).bits(), 0xe220a8397b1dcdaf);
  EXPECT_EQ(stable_hash("foobar"), 0x85944171f73967e8);
}

}  // namespace
}  // namespace coopcheck::judge_test
