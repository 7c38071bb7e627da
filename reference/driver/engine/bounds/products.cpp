// Vulkan sets no bound for a multiply-add, so these are coopcheck's policy. docs/checking-a-shader.md explains them.

#include <cmath>

#include "reference/driver/engine/bounds/real.hpp"
#include "reference/driver/engine/bounds/tracker.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

// The sizes of a factor's elements: as computed, and at most.
struct Factor {
  std::vector<double> sizes;
  std::vector<double> most;
  std::vector<Open> lines;  // The rows of A, or the columns of B.
  bool is_inexact = false;
};

Factor factor_of(const Packings& packings, const Dense& matrix, bool by_rows, bool keeps_halves) {
  const size_t count = matrix.cells.size();
  Factor factor{std::vector<double>(count), std::vector<double>(count),
                std::vector<Open>(by_rows ? matrix.rows : matrix.columns)};
  const Component type = matrix.component;
  const bool flushes = is_float(type) && (!keeps_halves || type != Component::f16);
  const double least = flushes ? power_of_two(Precision(type, {}).least_exponent) : 0;
  for (size_t at = 0; at < count; ++at) {
    const Cell cell = matrix.cells[at];
    const Doubt doubt = is_float(type) ? matrix.doubt(at) : packings.unpacked({type, cell, matrix.doubt(at)});
    const double value = is_float(type)
                             ? to_double(type, cell)
                             : static_cast<double>(is_signed_integer(type) ? sign_extended(cell, bits_of(type))
                                                                           : static_cast<int64_t>(cell));
    const double from = is_float(type) ? value : 0;
    double room = doubt.inexact ? std::max(from - doubt.low, doubt.high - from) + spreads * doubt.spread : 0;
    // A subnormal may be flushed.
    if (std::abs(value) - room < least) room = std::max(room, std::abs(value));
    const Open open = doubt.open == Open::no && !std::isfinite(value + room) ? Open::unbounded : doubt.open;
    Open& line = factor.lines[by_rows ? at / matrix.columns : at % matrix.columns];
    line = std::max(line, open);
    if (open != Open::no) continue;
    factor.sizes[at] = std::abs(value);
    factor.most[at] = std::abs(value) + room;
    factor.is_inexact = factor.is_inexact || room > 0;
  }
  return factor;
}

// What one multiply-add of floats adds to the doubt of its C.
class Rounder {
 public:
  explicit Rounder(const Product& product)
      : product_(&product),
        narrower_(bytes_of(product.c.component) < bytes_of(product.result) ? product.c.component : product.result, {}) {
    const Summation& how = product.summation;
    const bool has_fp8 = is_float8(product.a.component);
    const uint32_t fused = has_fp8 && how.fp8_fused != 0 ? how.fp8_fused : how.fused;
    steps_ = fused == 0 ? 1 : std::ceil(static_cast<double>(product.a.columns) / fused);
    is_coarse_ = narrower_.is_half || has_fp8;
    if (has_fp8) narrower_.fraction_bits = std::min(narrower_.fraction_bits, 13);
    if (how.trusted_bits != 0) narrower_.fraction_bits = std::min(narrower_.fraction_bits, how.trusted_bits);
  }

  // `sizes` is the sum of those of the products, and `inherited` what their factors' doubts can change.
  [[nodiscard]] Doubt doubt(size_t at, Cell cell, double sizes, double inherited) const {
    const double c = to_double(product_->c.component, product_->c.cells[at]);
    const double result = to_double(product_->result, cell);
    const Doubt& before = product_->c.doubt(at);
    if (std::isinf(c) && !before.inexact) return {};
    // No partial sum is larger, in any order.
    const double partial = (std::abs(c) + std::abs(result) + sizes) / 2 + inherited;
    if (!(partial <= narrower_.largest)) return Doubt::opened(Open::unbounded);
    const double least = partial == 0 ? 0 : power_of_two(narrower_.least_exponent);
    double room = inherited;
    double spread = before.spread;
    if (is_coarse_) {
      const double step = std::max(partial == 0 ? 0 : narrower_.ulp(partial), least);
      spread = std::sqrt(spread * spread + steps_ * step * step);
    } else {
      room += (product_->a.columns + 1) *
              (3 * power_of_two(-narrower_.fraction_bits) * (std::abs(c) + sizes + inherited) + least);
    }
    return {.low = result + (before.inexact ? before.low - c : 0) - room,
            .high = result + (before.inexact ? before.high - c : 0) + room,
            .spread = static_cast<float>(spread),
            .type = product_->result,
            .inexact = true};
  }

 private:
  const Product* product_;
  Precision narrower_;
  double steps_;
  bool is_coarse_;
};

}  // namespace

void bound_product(const Machine& machine, const Product& product, Dense& result) {
  const bool keeps_halves = machine.program.style.bounds_keep_halves && !product.summation.flush;
  const bool has_floats = is_float(product.result);
  if (!has_floats && product.a.doubts.empty() && product.b.doubts.empty() && product.c.doubts.empty()) return;
  const Packings& packings = machine.tracker->packings;
  const Factor a = factor_of(packings, product.a, true, keeps_halves);
  const Factor b = factor_of(packings, product.b, false, keeps_halves);
  const std::vector<double> sizes = product_of(a.sizes, b.sizes, result.columns);
  const std::vector<double> most = a.is_inexact || b.is_inexact ? product_of(a.most, b.most, result.columns) : sizes;
  const Rounder rounder(product);
  result.doubts.resize(result.cells.size());
  for (size_t at = 0; at < result.cells.size(); ++at) {
    const Doubt c = packings.unpacked({product.c.component, product.c.cells[at], product.c.doubt(at)});
    const Open open = std::max({a.lines[at / result.columns], b.lines[at % result.columns], c.open});
    const double inherited = std::max(most[at] - sizes[at], 0.0);
    if (open != Open::no) {
      result.doubts[at] = Doubt::opened(open);
    } else {
      result.doubts[at] = has_floats ? rounder.doubt(at, result.cells[at], sizes[at], inherited)
                                     : integer_doubt(c.low - inherited, c.high + inherited, bits_of(product.result));
    }
  }
}

}  // namespace coopcheck::driver
