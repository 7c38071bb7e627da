#include "reference/block_formats.hpp"

#include <algorithm>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

// In the order of BlockFormat.
constexpr std::array<BlockInfo, 3> infos{{{"q4_0", 32, 18, 0, 8}, {"q8_0", 32, 34, 0, 128}, {"q6k", 256, 210, 16, 32}}};

constexpr size_t q6k_high_bits = 128;
constexpr size_t q6k_scales = 192;

size_t offset_of_d(BlockFormat format) { return format == BlockFormat::q6k ? 208 : 0; }

bool all_within(const std::vector<int>& values, size_t count, int end) {
  return values.size() == count && std::ranges::all_of(values, [=](int value) { return -end <= value && value < end; });
}

uint8_t nibbles(int low, int high) { return static_cast<uint8_t>((low % 16) + (16 * (high % 16))); }

// Four weights that lie 32 apart share two bytes of low bits and one of high bits.
void pack_q6k(const Block& block, Bytes& bytes) {
  for (size_t half = 0; half < 2; ++half) {
    for (size_t lane = 0; lane < 32; ++lane) {
      const auto biased = [&](size_t quarter) { return block.quants[(128 * half) + (32 * quarter) + lane] + 32; };
      bytes[(64 * half) + lane] = nibbles(biased(0), biased(2));
      bytes[(64 * half) + 32 + lane] = nibbles(biased(1), biased(3));
      bytes[q6k_high_bits + (32 * half) + lane] =
          nibbles((biased(0) / 16) + (4 * (biased(1) / 16)), (biased(2) / 16) + (4 * (biased(3) / 16)));
    }
  }
  for (size_t i = 0; i < block.scales.size(); ++i) bytes[q6k_scales + i] = static_cast<uint8_t>(block.scales[i]);
}

int field(uint8_t byte, size_t first_bit, unsigned width) {
  return static_cast<int>((unsigned{byte} >> first_bit) & ((1U << width) - 1));
}

// Weight `e` of one block, in multiples of d.
double multiple_of_d(BlockFormat format, std::span<const uint8_t> block, size_t e) {
  if (format == BlockFormat::q4_0) return field(block[2 + (e % 16)], 4 * (e / 16), 4) - 8;
  if (format == BlockFormat::q8_0) return decode(Component::s8, block[2 + e]);
  const size_t half = e / 128;
  const size_t quarter = e % 128 / 32;
  const int low = field(block[(64 * half) + (e % 64)], 4 * (quarter / 2), 4);
  const int high = field(block[q6k_high_bits + (32 * half) + (e % 32)], 2 * quarter, 2);
  return decode(Component::s8, block[q6k_scales + (e / weights_per_scale)]) * (low + (16 * high) - 32);
}

}  // namespace

const BlockInfo& info_of(BlockFormat format) { return infos[static_cast<size_t>(format)]; }

Bytes pack_block(BlockFormat format, const Block& block) {
  const BlockInfo& info = info_of(format);
  if (rounded(Component::f16, block.d) != block.d || !all_within(block.scales, info.scales, 128) ||
      !all_within(block.quants, info.weights, info.quant_end)) {
    throw SuiteError("the case's block does not fit " + std::string(info.name));
  }
  Bytes bytes(info.bytes);
  write_bits(bytes, offset_of_d(format), 2, encode(Component::f16, block.d));
  switch (format) {
    case BlockFormat::q4_0:
      for (size_t i = 0; i < 16; ++i) bytes[2 + i] = nibbles(block.quants[i] + 8, block.quants[16 + i] + 8);
      break;
    case BlockFormat::q8_0:
      for (size_t i = 0; i < 32; ++i) bytes[2 + i] = static_cast<uint8_t>(block.quants[i]);
      break;
    case BlockFormat::q6k: pack_q6k(block, bytes); break;
  }
  return bytes;
}

std::vector<double> decode_blocks(BlockFormat format, std::span<const uint8_t> bytes) {
  const BlockInfo& info = info_of(format);
  if (bytes.size() % info.bytes != 0) throw SuiteError("the case decodes a part of a block");
  std::vector<double> weights;
  for (; !bytes.empty(); bytes = bytes.subspan(info.bytes)) {
    const double d = decode(Component::f16, read_bits(bytes, offset_of_d(format), 2));
    for (size_t e = 0; e < info.weights; ++e) weights.push_back(d * multiple_of_d(format, bytes, e));
  }
  return weights;
}

}  // namespace coopcheck
