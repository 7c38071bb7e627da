#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "reference/product.hpp"

namespace coopcheck::khr_mul_add_overflow {
namespace {

// The signs of the products. A driver that saturates after each step differs from the formula only if they are mixed.
enum class Signs : uint8_t { positive, negative, mixed };

std::string_view name_of(Signs signs) {
  constexpr std::array<std::string_view, 3> names{"upward", "downward", "mixed_signs"};
  return names[static_cast<size_t>(signs)];
}

// Gives every element the sign `sign`, without adding to its magnitude.
void force_sign(Matrix& matrix, int64_t sign) {
  if (!is_signed_integer(matrix.type)) return;
  for (uint64_t& bits : matrix.bits.values) {
    const int64_t value = integer_value(matrix.type, bits);
    const int64_t size = value < 0 ? std::max<int64_t>(-(value + 1), 1) : value;
    bits = static_cast<uint64_t>(sign * size) & bit_mask(matrix.type);
  }
}

// A C so near the end of the range that about half of the sums pass it.
uint64_t near_limit(const Entry& entry, uint64_t product_bits, Random& random) {
  const auto top = [](Component type) { return bit_mask(type) >> (is_signed_integer(type) ? 1U : 0U); };
  const uint64_t high = std::min(top(entry.c), top(entry.result));
  const int64_t product = integer_value(entry.result, product_bits);
  const bool downward = is_signed_integer(entry.result) && product < 0;
  const uint64_t size = downward ? static_cast<uint64_t>(-product) : product_bits;
  const uint64_t distance = random.bits() % (std::min(size, high / 2) * 2 + 1);
  const uint64_t low = is_signed_integer(entry.c) ? ~high : 0;
  return (downward ? low + distance : high - distance) & bit_mask(entry.c);
}

Multiply overflowing(const Entry& entry, Signs signs, Random& random) {
  // Overflow within a saturating product is undefined, so only the addition of C may overflow.
  Entry bounded = entry;
  bounded.saturating = true;
  Multiply data = structure_multiply(bounded, random);
  if (signs != Signs::mixed) {
    const int64_t sign = signs == Signs::negative ? -1 : 1;
    force_sign(data.a, sign);
    force_sign(data.b, is_signed_integer(entry.a) ? 1 : sign);
  }
  const Matrix product = integer_multiply_add(bounded, data.a, data.b, {entry.c, Grid<uint64_t>(entry.m, entry.n)});
  data.c.bits = map_grid(product.bits, [&](uint64_t bits) { return near_limit(entry, bits, random); });
  data.result = exactly(integer_multiply_add(entry, data.a, data.b, data.c));
  return data;
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (is_float(entry.result)) continue;
    const bool has_negatives =
        is_signed_integer(entry.result) && (is_signed_integer(entry.a) || is_signed_integer(entry.b));
    const Pipeline pipeline = multiply_pipeline(device, entry);
    for (const Signs signs : {Signs::positive, Signs::negative, Signs::mixed}) {
      if (signs != Signs::positive && !has_negatives) continue;
      cases.add({{"entry", entry}, {"signs", signs}}, pipeline,
                [=](Random& random) { return multiply_dispatch(entry, overflowing(entry, signs, random)); });
    }
  }
  cases.lacks("an integer entry");
}

const Family family{
    "khr.mul_add_overflow",
    {.rule = "khr.mul_add.saturate[entry=*_sat*] khr.mul_add.wrap[entry!=*_sat*]", .role = Role::multiply},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_mul_add_overflow
