#include <gtest/gtest.h>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/elementwise.hpp"
#include "reference/interval.hpp"
#include "reference/product.hpp"

namespace coopcheck::oracles_test {
namespace {

using enum Component;

Matrix row_of(Component type, const std::vector<double>& values) {
  Reals row(1, static_cast<uint32_t>(values.size()));
  row.values = values;
  return encode(type, row);
}

double dot(const Entry& entry, const std::vector<double>& a, const std::vector<double>& b, double c) {
  return decode(integer_multiply_add(entry, row_of(entry.a, a), transposed(row_of(entry.b, b)), row_of(entry.c, {c})))(
      0, 0);
}

TEST(IntegerProduct, ExtendsEachOperandByItsOwnSignednessAndWraps) {
  EXPECT_EQ(dot({.a = s8, .b = u8, .c = s32, .result = s32}, {-128, 2}, {255, 3}, 10), -32624);
  EXPECT_EQ(dot({.a = u8, .b = u8, .c = u32, .result = u32}, {2, 1}, {3, 1}, 4294967295), 6);
  EXPECT_EQ(dot({.a = s8, .b = s8, .c = s16, .result = s32}, {1}, {1}, -32768), -32767);
}

TEST(IntegerProduct, SaturatesOnlyAsCIsAdded) {
  const Entry entry{.a = s8, .b = s8, .c = s16, .result = s16, .saturating = true};
  EXPECT_EQ(dot(entry, {100, 100}, {100, -99}, 32000), 32100);
  EXPECT_EQ(dot(entry, {100}, {100}, 32000), 32767);
  EXPECT_EQ(dot(entry, {100}, {-100}, -32000), -32768);
  // The whole sum is in range, but three of its terms are not.
  EXPECT_THROW(dot(entry, {127, 127, 127, -127}, {127, 127, 127, 127}, 0), SuiteError);
}

TEST(FloatProduct, CarriesTheWidthOfItsInputs) {
  const Product product = multiply_add(Bounds(1, 2, {1, 3}), Bounds(2, 1, point(-5)), Bounds(1, 1, point(4)));
  EXPECT_EQ(product.value(0, 0), -16);
  EXPECT_EQ(product.uncertainty(0, 0), 10);
  EXPECT_EQ(product.magnitude(0, 0), 34);
  EXPECT_EQ(product.terms(0, 0), 3);
}

TEST(Elementwise, AllowsBothNeighboursAndFlushing) {
  const auto sum = [](double x, double y) {
    return elementwise(Arithmetic::add, row_of(f16, {x}), row_of(f16, {y})).allowed(0, 0);
  };
  EXPECT_EQ(sum(2048, 1), (Interval{2048, 2050}));
  EXPECT_EQ(sum(3, 4), point(7));
  EXPECT_EQ(sum(0x1.8p-14, -0x1p-14), (Interval{0, 0x1p-15}));
}

TEST(Elementwise, TruncatesAndRefusesWhatIsUndefined) {
  EXPECT_EQ(elementwise(Arithmetic::divide, row_of(s8, {-7, 7}), row_of(s8, {2, -2})).ideal, row_of(s8, {-3, -3}));
  EXPECT_THROW(elementwise(Arithmetic::divide, row_of(s8, {-128}), row_of(s8, {-1})), SuiteError);
  EXPECT_EQ(converted(row_of(f32, {-2.75, 0.5}), s32).ideal, row_of(s32, {-2, 0}));
  EXPECT_THROW(converted(row_of(f32, {-1}), u32), SuiteError);
  EXPECT_EQ(converted(row_of(s8, {-1}), u32).ideal, row_of(u32, {4294967295}));
  EXPECT_EQ(converted(row_of(u32, {0x1234}), u8).ideal, row_of(u8, {0x34}));
}

}  // namespace
}  // namespace coopcheck::oracles_test
