#include "reference/driver/engine/bounds/fields.hpp"

#include <algorithm>
#include <cmath>

#include "reference/driver/engine/bounds/real.hpp"

namespace coopcheck::driver {
namespace {

Cell value_in(const Field& field, Cell cell) { return cell >> field.shift & low_bits(field.bits); }

// The codes of floats of one sign are in the order of their sizes.
Field as_codes(Field field, Cell cell) {
  if (!field.is_real()) return field;
  const Doubt& real = field.doubt;
  const double low = real.low - spreads * real.spread;
  const double high = real.high + spreads * real.spread;
  if (low <= 0 && high >= 0) return {field.shift, field.bits, Doubt::opened(Open::branch)};
  const auto distance = [&](double value) {
    return static_cast<double>(static_cast<int64_t>(from_double(real.type, value) - value_in(field, cell)));
  };
  const auto [least, most] = std::minmax({distance(low), distance(high)});
  return {field.shift, field.bits, integer_doubt(least, most, field.bits)};
}

bool wraps(const Field& field, Cell cell) {
  const auto value = static_cast<double>(value_in(field, cell));
  return value + field.doubt.low < 0 || value + field.doubt.high > static_cast<double>(low_bits(field.bits));
}

Doubt as_real(Component type, Cell cell, const Doubt& codes) {
  if (!codes.inexact || codes.open != Open::no) return codes;
  const auto moved = [&](double by) {
    return (cell + static_cast<Cell>(static_cast<int64_t>(by))) & low_bits(bits_of(type));
  };
  const double one = to_double(type, moved(codes.low));
  const double other = to_double(type, moved(codes.high));
  const Cell sign = Cell{1} << (bits_of(type) - 1);
  if (std::isnan(one + other) || ((moved(codes.low) ^ moved(codes.high)) & sign) != 0 ||
      codes.high - codes.low >= static_cast<double>(sign))
    return Doubt::opened(Open::unbounded);
  return {.low = std::min(one, other), .high = std::max(one, other), .type = type, .inexact = true};
}

}  // namespace

Doubt integer_doubt(double low, double high, uint32_t bits) {
  if (low == 0 && high == 0) return {};
  if (!(high - low < power_of_two(static_cast<int>(std::min(bits, 52U))))) return Doubt::opened(Open::branch);
  return {.low = low, .high = high, .type = Component::u32, .inexact = true};
}

Fields cut(const Fields& fields, Cell cell, uint32_t first, uint32_t bits, uint32_t to) {
  Fields kept;
  for (Field field : fields) {
    const uint32_t start = std::max(field.shift, first);
    const uint32_t end = std::min(field.shift + field.bits, first + bits);
    if (start >= end) continue;
    if (end - start != field.bits) field = as_codes(field, cell);
    if (end - start != field.bits && field.doubt.open == Open::no) {
      const uint32_t lost = start - field.shift;
      const auto rest = static_cast<double>(value_in(field, cell) & low_bits(lost));
      const auto carried = [&](double by) { return std::floor(std::ldexp(rest + by, -static_cast<int>(lost))); };
      field.doubt = integer_doubt(carried(field.doubt.low), carried(field.doubt.high), end - start);
    }
    if (field.doubt.inexact) kept.push_back({start - first + to, end - start, field.doubt});
  }
  return kept;
}

Field narrowed(Field field, Cell cell) {
  if (field.doubt.open != Open::no || field.is_real() || wraps(field, cell)) return field;
  const Cell value = value_in(field, cell);
  field.bits = static_cast<uint32_t>(
      std::bit_width((value - static_cast<Cell>(-field.doubt.low)) ^ (value + static_cast<Cell>(field.doubt.high))));
  return field;
}

Doubt as_integer(const Fields& fields, Cell cell, uint32_t bits) {
  Span sum{};
  for (const Field& given : fields) {
    const Field field = as_codes(given, cell);
    if (field.bits == bits) return field.doubt;
    if (field.doubt.open != Open::no) return field.doubt;
    const auto value = static_cast<double>(value_in(field, cell));
    const bool is_wild = wraps(field, cell) && field.shift + field.bits < bits;
    const int shift = static_cast<int>(field.shift);
    sum.low += std::ldexp(is_wild ? -value : field.doubt.low, shift);
    sum.high += std::ldexp(is_wild ? static_cast<double>(low_bits(field.bits)) - value : field.doubt.high, shift);
  }
  return integer_doubt(sum.low, sum.high, bits);
}

Fields Packings::fields_of(const Scalar& x) const {
  if (x.doubt.packing != 0) return all_[x.doubt.packing];
  const bool is_point =
      is_float(x.type) && x.doubt.open == Open::no && x.doubt.low == x.doubt.high && x.doubt.spread == 0;
  // The sign of a zero is not promised.
  if (is_point && to_double(x.type, x.cell) == 0) return {{0, bits_of(x.type), {.type = x.type, .inexact = true}}};
  return x.doubt.inexact && !is_point ? Fields{{0, bits_of(x.type), x.doubt}} : Fields{};
}

Doubt Packings::doubt_of(Component type, Cell cell, Fields fields) {
  if (fields.empty()) return {};
  const Field& first = fields.front();
  const bool is_whole = first.bits == bits_of(type);
  if (is_float(type)) {
    return is_whole && first.doubt.type == type ? first.doubt
                                                : as_real(type, cell, as_integer(fields, cell, bits_of(type)));
  }
  const bool is_plain = fields.size() == 1 && first.shift == 0 && first.doubt.open == Open::no && !wraps(first, cell);
  if (!first.is_real() && (is_whole || is_plain)) return first.doubt;
  all_.push_back(std::move(fields));
  return {.packing = static_cast<uint32_t>(all_.size() - 1), .type = Component::u32, .inexact = true};
}

Doubt Packings::unpacked(const Scalar& x) const {
  return x.doubt.packing == 0 ? x.doubt : as_integer(all_[x.doubt.packing], x.cell, bits_of(x.type));
}

std::optional<Span> Packings::span_of(const Scalar& x, bool is_signed) const {
  const Doubt doubt = unpacked(x);
  if (doubt.open != Open::no) return std::nullopt;
  const uint32_t bits = bits_of(x.type);
  const double value = is_signed ? static_cast<double>(sign_extended(x.cell, bits)) : static_cast<double>(x.cell);
  const double least = is_signed ? -power_of_two(static_cast<int>(bits) - 1) : 0;
  const double most = least + power_of_two(static_cast<int>(bits)) - 1;
  if (doubt.inexact && std::abs(value) > 0x1p52) return std::nullopt;
  return value + doubt.low < least || value + doubt.high > most ? Span{least, most}
                                                                : Span{value + doubt.low, value + doubt.high};
}

}  // namespace coopcheck::driver
