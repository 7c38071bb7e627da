#include "framework/model/number_format.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>

#include "framework/model/device/random.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck::number_format_test {
namespace {

struct Format {
  Component type;
  unsigned exponent_bits;
  unsigned fraction_bits;
  double largest;
  double least;
};

// The definition of a binary float, field by field.
double by_definition(const Format& format, uint64_t bits) {
  const uint64_t fraction_end = uint64_t{1} << format.fraction_bits;
  const uint64_t exponent_end = uint64_t{1} << format.exponent_bits;
  const uint64_t fraction = bits % fraction_end;
  const uint64_t exponent = bits / fraction_end % exponent_end;
  const double sign = bits / fraction_end / exponent_end == 1 ? -1 : 1;
  if (exponent == exponent_end - 1) {
    if (format.type == Component::e4m3 ? fraction == 7 : fraction != 0) return std::nan("");
    if (format.type != Component::e4m3) return sign * std::numeric_limits<double>::infinity();
  }
  const double bias = (static_cast<double>(exponent_end) / 2) - 1;
  const double part = static_cast<double>(fraction) / static_cast<double>(fraction_end);
  if (exponent == 0) return sign * part * std::pow(2, 1 - bias);
  return sign * (1 + part) * std::pow(2, static_cast<double>(exponent) - bias);
}

class SmallFloat : public testing::TestWithParam<Format> {};

TEST_P(SmallFloat, EveryPatternDecodesByDefinitionAndEncodesBack) {
  const Format& format = GetParam();
  for (uint64_t bits = 0; bits <= bit_mask(format.type); ++bits) {
    const double value = by_definition(format, bits);
    if (std::isnan(value)) {
      ASSERT_TRUE(std::isnan(decode(format.type, bits))) << bits;
      continue;
    }
    ASSERT_EQ(decode(format.type, bits), value) << bits;
    for (const Rounding rounding : {Rounding::nearest_even, Rounding::down, Rounding::up}) {
      ASSERT_EQ(encode(format.type, value, rounding), bits);
    }
  }
}

TEST_P(SmallFloat, EveryGapRoundsToTheRightNeighbour) {
  const Format& format = GetParam();
  const uint64_t sign = (bit_mask(format.type) / 2) + 1;
  for (uint64_t low = 0; by_definition(format, low) < format.largest; ++low) {
    const double half = (by_definition(format, low) + by_definition(format, low + 1)) / 2;
    ASSERT_EQ(encode(format.type, half), low + (low % 2));
    ASSERT_EQ(encode(format.type, std::nextafter(half, 0.0)), low);
    ASSERT_EQ(encode(format.type, std::nextafter(half, 1e300)), low + 1);
    ASSERT_EQ(encode(format.type, half, Rounding::down), low);
    ASSERT_EQ(encode(format.type, half, Rounding::up), low + 1);
    ASSERT_EQ(encode(format.type, -half, Rounding::down), sign + low + 1);
    ASSERT_EQ(encode(format.type, -half, Rounding::up), sign + low);
    ASSERT_EQ(ulp(format.type, half), by_definition(format, low + 1) - by_definition(format, low));
  }
}

TEST_P(SmallFloat, HasThePublishedRangeAndOverflowsBeyondIt) {
  const Format& format = GetParam();
  EXPECT_EQ(largest(format.type), format.largest);
  EXPECT_EQ(decode(format.type, 1), format.least);
  EXPECT_FALSE(std::isfinite(rounded(format.type, 2 * format.largest)));
  EXPECT_EQ(rounded(format.type, 2 * format.largest, Rounding::down), format.largest);
  EXPECT_TRUE(std::isnan(rounded(format.type, std::nan(""))));
}

INSTANTIATE_TEST_SUITE_P(Formats, SmallFloat,
                         testing::Values(Format{Component::f16, 5, 10, 65504, 0x1p-24},
                                         Format{Component::bf16, 8, 7, 0x1.fep127, 0x1p-133},
                                         Format{Component::e4m3, 4, 3, 448, 0x1p-9},
                                         Format{Component::e5m2, 5, 2, 57344, 0x1p-16}),
                         [](const auto& test) { return std::string(name_of(test.param.type)); });

TEST(NumberFormat, F32AgreesWithTheProcessor) {
  Random random(1);
  for (int i = 0; i < 100000; ++i) {
    const auto exponent = static_cast<int>(random.between(-155, 126));
    const double value = random.either_sign(std::ldexp(1 + random.fraction(), exponent));
    const auto native = static_cast<float>(value);
    ASSERT_EQ(encode(Component::f32, value), std::bit_cast<uint32_t>(native));
    ASSERT_EQ(decode(Component::f32, std::bit_cast<uint32_t>(native)), native);
  }
}

TEST(NumberFormat, EverySmallIntegerAgreesWithTheProcessor) {
  for (uint64_t bits = 0; bits < 65536; ++bits) {
    ASSERT_EQ(decode(Component::s16, bits), static_cast<int16_t>(bits));
    ASSERT_EQ(decode(Component::u16, bits), static_cast<uint16_t>(bits));
    ASSERT_EQ(encode(Component::s16, static_cast<int16_t>(bits)), bits);
    ASSERT_EQ(decode(Component::s8, bits % 256), static_cast<int8_t>(bits));
    ASSERT_EQ(encode(Component::u8, static_cast<double>(bits)), bits % 256);
  }
}

TEST(NumberFormat, IntegerLimitsAreInsideTheirTypes) {
  EXPECT_EQ(largest(Component::s8), 127);
  EXPECT_EQ(lowest(Component::s32), -2147483648.0);
  EXPECT_EQ(largest(Component::u32), 4294967295.0);
  EXPECT_LT(largest(Component::u64), 0x1p64);
  EXPECT_THROW(encode(Component::s32, 0.5), SuiteError);
}

}  // namespace
}  // namespace coopcheck::number_format_test
