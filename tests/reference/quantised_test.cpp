#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "reference/block_formats.hpp"
#include "reference/q4_planes.hpp"

namespace coopcheck::quantised_test {
namespace {

constexpr std::array block_formats{BlockFormat::q4_0, BlockFormat::q8_0, BlockFormat::q6k};

// Uniform in [low, end), however small rapidcheck's size is.
rc::Gen<int> in_range(int low, int end) { return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, end)); }

std::vector<int> draw(size_t count, int low, int end) {
  return *rc::gen::container<std::vector<int>>(count, in_range(low, end));
}

Block draw_block(BlockFormat format) {
  const BlockInfo& info = info_of(format);
  const double size = decode(Component::f16, *in_range(0, 0x7c00));
  return {*in_range(0, 2) == 0 ? size : -size, draw(info.scales, -128, 128),
          draw(info.weights, -info.quant_end, info.quant_end)};
}

Grid<uint32_t> draw_grid(uint32_t rows, uint32_t columns, int end) {
  const std::vector<int> values = draw(size_t{rows} * columns, 0, end);
  Grid<uint32_t> grid(rows, columns);
  grid.values.assign(values.begin(), values.end());
  return grid;
}

// The bytes and weights in these tests were worked out from the formats' definitions, not by the code under test.
TEST(BlockFormats, DecodesQ4_0) {
  Bytes bytes(18, 0x88);
  bytes[0] = 0x00;  // d = 0.5
  bytes[1] = 0x38;
  bytes[2] = 0xf0;
  bytes[17] = 0x3a;
  std::vector<double> weights(32);
  weights[0] = -4;
  weights[16] = 3.5;
  weights[15] = 1;
  weights[31] = -2.5;
  EXPECT_EQ(decode_blocks(BlockFormat::q4_0, bytes), weights);
}

TEST(BlockFormats, DecodesQ8_0) {
  Bytes bytes(34);
  bytes[1] = 0xbe;  // d = -1.5
  bytes[2] = 0x80;
  bytes[3] = 0xff;
  bytes[33] = 0x7f;
  std::vector<double> weights(32);
  weights[0] = 192;
  weights[1] = 1.5;
  weights[31] = -190.5;
  EXPECT_EQ(decode_blocks(BlockFormat::q8_0, bytes), weights);
}

TEST(BlockFormats, DecodesQ6K) {
  // With low bits of 0 and high bits of 2, a weight is zero.
  Bytes bytes(128, 0x00);
  bytes.resize(192, 0xaa);
  bytes.insert(bytes.end(), {1, 2, 3, 4, 0xfb, 6, 7, 8, 0x7f, 10, 11, 12, 13, 14, 15, 0x80});
  bytes.insert(bytes.end(), {0x00, 0x34});  // d = 0.25
  std::vector<double> weights(256);
  bytes[128] = 0xa8;  // (0 + 16·0 - 32) · 1
  weights[0] = -8;
  bytes[37] = 0x09;  // (9 + 16·1 - 32) · 3
  bytes[133] = 0xa6;
  weights[37] = -5.25;
  bytes[6] = 0x40;  // (4 + 16·3 - 32) · -5
  bytes[134] = 0xba;
  weights[70] = -25;
  bytes[66] = 0x01;  // (1 + 16·2 - 32) · 127
  weights[130] = 31.75;
  bytes[127] = 0xf0;  // (15 + 16·3 - 32) · -128
  bytes[191] = 0xea;
  weights[255] = -992;
  EXPECT_EQ(decode_blocks(BlockFormat::q6k, bytes), weights);
}

TEST(BlockFormats, PackedBlocksDecodeToTheirFieldsExactlyInF32) {
  for (const BlockFormat format : block_formats) {
    EXPECT_TRUE(rc::check(std::string(name_of(format)), [=] {
      Bytes bytes;
      std::vector<double> weights;
      for (int count = *in_range(1, 3); count > 0; --count) {
        const Block block = draw_block(format);
        for (const uint8_t byte : pack_block(format, block)) bytes.push_back(byte);
        for (size_t e = 0; e < block.quants.size(); ++e) {
          const double weight = block.d * (block.scales.empty() ? 1 : block.scales[e / 16]) * block.quants[e];
          weights.push_back(static_cast<float>(weight));
        }
      }
      RC_ASSERT(decode_blocks(format, bytes) == weights);
    }));
  }
}

TEST(BlockFormats, RejectsWhatDoesNotFit) {
  const std::vector<int> zeros(32);
  EXPECT_EQ(pack_block(BlockFormat::q4_0, {1, {}, zeros}).size(), 18);
  EXPECT_THROW(pack_block(BlockFormat::q4_0, {0.1, {}, zeros}), SuiteError);
  EXPECT_THROW(pack_block(BlockFormat::q4_0, {1, {}, std::vector<int>(32, 8)}), SuiteError);
  EXPECT_THROW(pack_block(BlockFormat::q8_0, {1, {1}, zeros}), SuiteError);
  EXPECT_THROW(pack_block(BlockFormat::q6k, {1, std::vector<int>(16), zeros}), SuiteError);
  EXPECT_THROW(pack_block(BlockFormat::q6k, {1, std::vector<int>(16, 128), std::vector<int>(256)}), SuiteError);
  EXPECT_THROW(decode_blocks(BlockFormat::q6k, Bytes(211)), SuiteError);
}

// Two rows of three groups.
Q4Planes small_planes() {
  Q4Planes planes{Grid<uint32_t>(2, 96, 8), {{-2, 0.25}, {1, -0.5}}, Grid<uint32_t>(2, 3)};
  planes.nibbles(0, 0) = 0;
  planes.nibbles(0, 33) = 15;
  planes.nibbles(1, 95) = 11;
  planes.codes.values = {0, 12, 31, 31, 1, 6};
  return planes;
}

Bytes small_planes_bytes() {
  Bytes bytes(96, 0x88);
  bytes[0] = 0x80;
  bytes[16] = 0xf8;
  bytes[95] = 0xb8;
  bytes.insert(bytes.end(), {0x00, 0xc0, 0x00, 0x34, 0x00, 0x3c, 0x00, 0xb8});
  bytes.insert(bytes.end(), {0x80, 0x7d, 0x3f, 0x18});  // 0'11111'01100'00000 and 0'00110'00001'11111
  return bytes;
}

TEST(Q4Planes, PacksTheThreePlanes) { EXPECT_EQ(pack_q4_planes(small_planes()), small_planes_bytes()); }

TEST(Q4Planes, AllowsBothNeighboursOfAWeightThatF16Holds) {
  Bounds weights(2, 96);
  weights(0, 0) = {-2 - 0x1p-9, -2 + 0x1p-10};
  weights(0, 33) = {14 - 0x1p-7, 14 + 0x1p-7};
  weights(1, 95) = {0.75 - 0x1p-11, 0.75 + 0x1p-11};
  EXPECT_EQ(decode_q4_planes(small_planes_bytes(), 2, 3), weights);
}

TEST(Q4Planes, BoundsEveryWeightTightly) {
  EXPECT_TRUE(rc::check([] {
    const auto rows = static_cast<uint32_t>(*in_range(1, 4));
    const auto groups = static_cast<uint32_t>(*in_range(1, 11));
    Q4Planes planes{draw_grid(rows, 32 * groups, 16), {}, draw_grid(rows, groups, 32)};
    for (uint32_t row = 0; row < rows; ++row) {
      planes.rows.push_back({*in_range(-1024, 1024) * 0x1p-8, *in_range(-1024, 1024) * 0x1p-12});
    }
    const Bytes bytes = pack_q4_planes(planes);
    RC_ASSERT(bytes.size() == (rows * ((16 * groups) + 4 + (((5 * groups) + 7) / 8)) + 3) / 4 * 4);
    const Bounds weights = decode_q4_planes(bytes, rows, groups);
    for (uint32_t row = 0; row < rows; ++row) {
      const Q4Planes::Row& scale = planes.rows[row];
      for (uint32_t column = 0; column < weights.columns; ++column) {
        const double exponent = scale.base + (planes.codes(row, column / 32) * scale.step);
        const double exact = (planes.nibbles(row, column) - 8.0) * std::pow(2.0, exponent);
        const Interval allowed = weights(row, column);
        RC_ASSERT(allowed.contains(exact));
        RC_ASSERT(allowed.high - allowed.low <= std::abs(exact) * 0x1.01p-9);
      }
    }
  }));
}

TEST(Q4Planes, RejectsWhatDoesNotFit) {
  std::array<Q4Planes, 4> broken{small_planes(), small_planes(), small_planes(), small_planes()};
  broken[0].nibbles(1, 7) = 16;
  broken[1].codes(0, 2) = 32;
  broken[2].rows[1].step = 0.1;
  broken[3].rows.pop_back();
  for (const Q4Planes& planes : broken) EXPECT_THROW(pack_q4_planes(planes), SuiteError);
  EXPECT_THROW(decode_q4_planes(Bytes(107), 2, 3), SuiteError);
}

}  // namespace
}  // namespace coopcheck::quantised_test
