// OpCooperativeMatrixMulAddKHR.
#include <algorithm>

#include "reference/driver/engine/admission.hpp"
#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

using Flags = spv::CooperativeMatrixOperandsMask;
using Reals = std::vector<double>;
using Wide = __int128_t;

bool has_flag(Cell flags, Flags flag) { return (flags & static_cast<Cell>(flag)) != 0; }

Entry entry_of(const Instruction& i) {
  const auto flagged = [&](const Type* type, Flags flag) {
    return is_float(type->component) ? type->component : integer_component(type->bits / 8, has_flag(i.literal, flag));
  };
  const MatrixType& result = i.type->matrix;
  return {result.rows,
          result.columns,
          i.operand_types[0]->matrix.columns,
          flagged(i.operand_types[0], Flags::MatrixASignedComponentsKHR),
          flagged(i.operand_types[1], Flags::MatrixBSignedComponentsKHR),
          flagged(i.operand_types[2], Flags::MatrixCSignedComponentsKHR),
          flagged(i.type, Flags::MatrixResultSignedComponentsKHR),
          has_flag(i.literal, Flags::SaturatingAccumulationKHR),
          result.scope,
          result.invocations};
}

// sums += a·b, where b has `columns` columns.
template <class Number>
void accumulate(std::vector<Number>& sums, const std::vector<Number>& a, const std::vector<Number>& b, size_t columns) {
  const size_t depth = b.size() / columns;
  for (size_t row = 0; row < sums.size() / columns; ++row) {
    Number* __restrict out = &sums[row * columns];
    for (size_t k = 0; k < depth; ++k) {
      const Number factor = a[row * depth + k];
      const Number* line = &b[k * columns];
      for (size_t column = 0; column < columns; ++column) out[column] += factor * line[column];
    }
  }
}

template <class Number>
std::vector<Number> integers_of(const Dense& matrix) {
  std::vector<Number> values(matrix.cells.begin(), matrix.cells.end());
  if (is_signed_integer(matrix.component)) {
    const uint32_t bits = bits_of(matrix.component);
    std::ranges::transform(matrix.cells, values.begin(),
                           [&](Cell cell) { return static_cast<Number>(sign_extended(cell, bits)); });
  }
  return values;
}

void multiply_wrapping(const Product& product, Dense& result) {
  result.cells = integers_of<Cell>(product.c);
  accumulate(result.cells, integers_of<Cell>(product.a), integers_of<Cell>(product.b), result.columns);
  const Cell kept = low_bits(bits_of(product.result));
  for (Cell& cell : result.cells) cell &= kept;
}

// The order of the sum is open, so it must stay in range in every order.
void multiply_saturating(const Product& product, Dense& result) {
  const uint32_t bits = bits_of(product.result);
  const bool is_signed = is_signed_integer(product.result);
  const Wide highest = low_bits(is_signed ? bits - 1 : bits);
  const Wide lowest = is_signed ? -highest - 1 : 0;
  const std::vector<Wide> a = integers_of<Wide>(product.a);
  const std::vector<Wide> b = integers_of<Wide>(product.b);
  const std::vector<Wide> c = integers_of<Wide>(product.c);
  const size_t depth = product.a.columns;
  for (size_t element = 0; element < c.size(); ++element) {
    const size_t row = element / result.columns;
    const size_t column = element % result.columns;
    Wide above = 0;
    Wide below = 0;
    for (size_t k = 0; k < depth; ++k) {
      const auto term = static_cast<Wide>(static_cast<Mask>(a[row * depth + k]) * b[k * result.columns + column]);
      above += std::clamp<Wide>(term, 0, highest + 1);
      below += std::clamp<Wide>(term, lowest - 1, 0);
    }
    if (above > highest || below < lowest) {
      violate(rule::undefined_arithmetic, "the products of saturating element ({}, {}) may overflow before C is added",
              row, column);
    }
    result.cells[element] = static_cast<Cell>(std::clamp(above + below + c[element], lowest, highest)) & low_bits(bits);
  }
}

Reals reals_of(const Dense& matrix, bool flush) {
  Reals values(matrix.cells.size());
  std::ranges::transform(matrix.cells, values.begin(),
                         [&](Cell cell) { return to_double(matrix.component, cell, flush); });
  return values;
}

double truncated(double value, int last_exponent) {
  constexpr int beyond_every_format = 900;
  if (std::abs(last_exponent) > beyond_every_format) return value;
  return std::trunc(value * power_of_two(-last_exponent)) * power_of_two(last_exponent);
}

// Sums one element in steps, as matrix units do.
class SteppedSum {
 public:
  explicit SteppedSum(const Product& product)
      : how_(product.summation),
        type_(bytes_of(product.c.component) > bytes_of(product.result) ? product.c.component : product.result),
        mode_{bytes_of(type_) < 4 ? how_.narrow_rounding : how_.rounding, how_.flush},
        is_coarse_(is_float8(product.a.component) && how_.fp8_fused != 0) {
    if (is_coarse_) {
      how_.fused = how_.fp8_fused;
      how_.fraction_bits = how_.fp8_fraction_bits;
    }
    if (type_ == Component::f64) how_ = {.fused = how_.fused, .backwards = how_.backwards};
  }

  double operator()(std::span<const double> row, const double* column, size_t stride, double c) {
    double sum = how_.backwards ? 0 : c;
    for (size_t first = 0; first < row.size(); first += how_.fused) {
      terms_.clear();
      int largest = exponent_of(sum);
      for (size_t taken = first; taken < std::min<size_t>(row.size(), first + how_.fused); ++taken) {
        const size_t k = how_.backwards ? row.size() - 1 - taken : taken;
        terms_.push_back(row[k] * column[k * stride]);
        if (how_.rounds_products) terms_.back() = rounded(type_, terms_.back(), mode_);
        // A product is not normalized before it is aligned.
        if (terms_.back() != 0) largest = std::max(largest, exponent_of(row[k]) + exponent_of(column[k * stride]));
      }
      sum = rounded(type_, how_.pairwise ? sum + tree_sum() : aligned_sum(sum, largest), mode_);
    }
    return how_.backwards ? rounded(type_, sum + c, mode_) : sum;
  }

 private:
  [[nodiscard]] double aligned_sum(double sum, int largest) const {
    const auto bits = static_cast<int>(how_.fraction_bits);
    if (bits != 0) sum = truncated(sum, largest - bits);
    for (const double term : terms_) sum += bits != 0 ? truncated(term, largest - bits) : term;
    return is_coarse_ && type_ == Component::f32 ? truncated(sum, exponent_of(sum) - bits) : sum;
  }

  double tree_sum() {
    for (size_t gap = 1; gap < terms_.size(); gap *= 2) {
      for (size_t k = 0; k + gap < terms_.size(); k += 2 * gap) {
        terms_[k] = rounded(Component::f32, terms_[k] + terms_[k + gap], mode_);
      }
    }
    return terms_[0];
  }

  Summation how_;
  Component type_;
  FloatMode mode_;
  bool is_coarse_;
  Reals terms_;
};

void multiply_floats(const Product& product, Dense& result) {
  const Summation& how = product.summation;
  const Reals a = reals_of(product.a, how.flush);
  const Reals b = reals_of(product.b, how.flush);
  Reals sums = reals_of(product.c, how.flush);
  if (how.fused == 0) {
    accumulate(sums, a, b, result.columns);
  } else {
    SteppedSum stepped(product);
    const size_t depth = product.a.columns;
    for (size_t at = 0; at < sums.size(); ++at) {
      sums[at] = stepped(std::span(a).subspan(at / result.columns * depth, depth), &b[at % result.columns],
                         result.columns, sums[at]);
    }
  }
  const FloatMode mode{.flush = how.flush};
  std::ranges::transform(sums, result.cells.begin(),
                         [&](double sum) { return from_double(product.result, sum, mode); });
}

void spread_undefined(const Product& product, Dense& result) {
  std::vector<bool> rows(result.rows);
  std::vector<bool> columns(result.columns);
  for (size_t at = 0; at < product.a.undefined.size(); ++at) {
    if (product.a.undefined[at]) rows[at / product.a.columns] = true;
  }
  for (size_t at = 0; at < product.b.undefined.size(); ++at) {
    if (product.b.undefined[at]) columns[at % result.columns] = true;
  }
  for (size_t at = 0; at < result.cells.size(); ++at) {
    if (rows[at / result.columns] || columns[at % result.columns] || product.c.is_undefined(at))
      result.set(at, 0, true);
  }
}

// `literal` holds the flags.
void run_multiply(Team team, const Instruction& i) {
  const Entry entry = entry_of(i);
  const Style& style = team[0].machine->program.style;
  Entry kind = entry;
  kind.invocations = 0;
  const auto own = style.summations.find(kind);
  Product product{gather(team, *i.operand_types[0], i.a),
                  gather(team, *i.operand_types[1], i.b),
                  gather(team, *i.operand_types[2], i.c),
                  entry.result,
                  entry.saturating,
                  own != style.summations.end() ? own->second : style.summation};
  product.a.component = entry.a;
  product.b.component = entry.b;
  product.c.component = entry.c;
  Machine& machine = *team[0].machine;
  const bool is_slow = machine.program.style.slow_integer_multiplies && is_integer(entry.result);
  machine.nanoseconds += uint64_t{entry.m} * entry.n * entry.k * (is_slow ? 4000 : 1000);
  tamper(i, product);
  machine.observed.work += uint64_t{entry.m} * entry.n * entry.k / (product.summation.fused == 0 ? 16 : 1);
  Dense result = multiply(product);
  if (machine.tracker != nullptr) bound_product(machine, product, result);
  scatter(team, *i.type, i.result, result);
}

}  // namespace

Dense multiply(const Product& product) {
  Dense result({product.result, Use::accumulator, product.c.rows, product.c.columns});
  if (is_float(product.result)) {
    multiply_floats(product, result);
  } else if (product.saturating) {
    multiply_saturating(product, result);
  } else {
    multiply_wrapping(product, result);
  }
  if (!product.a.undefined.empty() || !product.b.undefined.empty() || !product.c.undefined.empty()) {
    spread_undefined(product, result);
  }
  return result;
}

std::vector<double> product_of(const std::vector<double>& a, const std::vector<double>& b, size_t columns) {
  std::vector<double> sums(a.size() / (b.size() / columns) * columns);
  accumulate(sums, a, b, columns);
  return sums;
}

std::vector<Cell> multiply_add(const Entry& entry, const Summation& summation,
                               std::array<std::vector<Cell>, 3> operands) {
  Product product{Dense(entry.a_type()), Dense(entry.b_type()), Dense(entry.c_type()),
                  entry.result,          entry.saturating,      summation};
  product.a.cells = std::move(operands[0]);
  product.b.cells = std::move(operands[1]);
  product.c.cells = std::move(operands[2]);
  return multiply(product).cells;
}

bool decode_multiply(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  const bool is_nv = source.op == Op::OpCooperativeMatrixMulAddNV;
  if (!is_nv && source.op != Op::OpCooperativeMatrixMulAddKHR) return false;
  Instruction instruction{.result = d.define(),
                          .a = d.slot(source[0]),
                          .b = d.slot(source[1]),
                          .c = d.slot(source[2]),
                          .literal = source.size() > 3 ? source[3] : 0,
                          .type = &d.result_type(),
                          .operand_types = {&d.type_of(source[0]), &d.type_of(source[1]), &d.type_of(source[2])},
                          .together = run_multiply};
  // The older extension takes the signs from the types. The flags are in this order.
  const std::array types{instruction.operand_types[0], instruction.operand_types[1], instruction.operand_types[2],
                         instruction.type};
  for (size_t k = 0; is_nv && k < types.size(); ++k)
    instruction.literal |= is_signed_integer(types.at(k)->component) ? 1U << k : 0;
  const Entry entry = entry_of(instruction);
  const std::array expected{entry.a_type(), entry.b_type(), entry.c_type()};
  for (size_t k = 0; k < expected.size(); ++k) {
    MatrixType given = instruction.operand_types[k]->matrix;
    given.component = expected[k].component;
    if (is_nv) given.use = expected[k].use;
    if (given != expected[k]) violate(rule::matrix_operands, "operand {} must be {}", k, name_of(expected[k]));
  }
  check_multiply(d, entry);
  d.emit_together(d.result_type(), std::move(instruction));
  return true;
}

}  // namespace coopcheck::driver
