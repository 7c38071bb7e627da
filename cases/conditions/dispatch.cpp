// The data of a list of sites. All values are small and positive, so an opcode's signedness does not matter.
#include <stdexcept>

#include "cases/conditions/sites.hpp"
#include "cases/support/family.hpp"
#include "reference/elementwise.hpp"
#include "reference/product.hpp"
#include "reference/reduction.hpp"

namespace coopcheck {
namespace {

// A float product may be this far off, as in any case with structure data.
constexpr double product_error = structure_unit / 2;

Reals whole_numbers(const MatrixType& type, uint32_t most, Random& random) {
  return tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) { return 1.0 + random.below(most); });
}

Expected values_of(Component type, const Reals& values) {
  return is_float(type) ? within(type, points(values)) : exactly(encode(type, values));
}

Bounds bounds_of(const Expected& expected) {
  return expected.allowed.values.empty() ? points(decode(expected.ideal)) : expected.allowed;
}

Arithmetic arithmetic_of(uint32_t code) {
  if (code == opcode::i_add || code == opcode::f_add) return Arithmetic::add;
  if (code == opcode::i_sub || code == opcode::f_sub) return Arithmetic::subtract;
  return code == opcode::i_mul || code == opcode::f_mul ? Arithmetic::multiply : Arithmetic::divide;
}

class SiteData {
 public:
  SiteData(const SiteList& list, bool is_lean, Random& random) : list_(&list), type_(list.operand.component) {
    // Twice their sum fits any type. A multiply's sums must stay within the structure limit.
    const uint32_t most = list.sites.front().action == Action::multiply ? 4 : is_float8(type_) ? 8 : 30;
    x_ = whole_numbers(list.operand, most, random);
    y_ = whole_numbers(list.operand, most, random);
    if (list.product) make_product(*list.product, is_lean && list.sites.front().action != Action::multiply, random);
  }

  [[nodiscard]] Buffer operands() const {
    return plain_input("in", list_->operand, {encode(type_, x_), encode(type_, y_)});
  }

  void add_factors(std::vector<Buffer>& buffers) const {
    if (!list_->product) return;
    buffers.push_back(plain_input("a", list_->product->a_type(), {a_}));
    buffers.push_back(plain_input("b", list_->product->b_type(), {b_}));
    buffers.push_back(plain_input("c", list_->product->c_type(), {c_}));
  }

  // Every action is monotonic in the product, so the ends of its range give those of the result's.
  [[nodiscard]] Expected expected(const TestSite& site) const {
    if (site.action == Action::multiply) return multiplied(site);
    Expected result = outcome(site, 0);
    if (is_integer(type_) || std::ranges::count(site.operands, MatrixSource::multiplied) == 0) return result;
    result.policy = true;
    // A product lies halfway between whole numbers, so its error does not change how it is truncated.
    if (is_integer(result.ideal.type)) return result;
    const Bounds low = bounds_of(outcome(site, -product_error));
    const Bounds high = bounds_of(outcome(site, product_error));
    result.allowed =
        tabulate(low.rows, low.columns, [&](uint32_t i, uint32_t j) { return hull(low(i, j), high(i, j)); });
    return result;
  }

 private:
  // A picks one row of B for each of its own, or else is all zeros.
  void make_product(const Entry& entry, bool only_c, Random& random) {
    const uint32_t shift = random.below(entry.k);
    const double half = is_float(entry.c) ? 0.5 : 0;
    const Reals a = tabulate(entry.m, entry.k,
                             [&](uint32_t i, uint32_t k) { return !only_c && k == (i + shift) % entry.k ? 1.0 : 0.0; });
    a_ = encode(entry.a, a);
    b_ = encode(entry.b, whole_numbers(entry.b_type(), 3, random));
    c_ = encode(entry.c, map_grid(whole_numbers(entry.c_type(), 4, random), [&](double c) { return c + half; }));
    product_ = multiply_add(a_, b_, c_).value;
  }

  [[nodiscard]] Reals operand(const TestSite& site, size_t place, double error) const {
    return tabulate(x_.rows, x_.columns, [&](uint32_t i, uint32_t j) -> double {
      switch (site.operands.at(place)) {
        case MatrixSource::loaded: return place == 0 ? x_(i, j) : y_(i, j);
        case MatrixSource::constant: return constant_element(type_);
        case MatrixSource::computed: return has_arithmetic(type_) ? x_(i, j) + y_(i, j) : y_(i, j);
        default: return product_(i, j) + error;
      }
    });
  }

  [[nodiscard]] Expected multiplied(const TestSite& site) const {
    if (!list_->product) throw std::logic_error("a list with a multiply names no entry");
    const Entry& entry = *list_->product;
    const Reals c = operand(site, 0, 0);
    if (is_integer(type_)) return exactly(integer_multiply_add(entry, a_, b_, encode(type_, c)));
    const double error = site.operands[0] == MatrixSource::multiplied ? product_error : 0;
    const Bounds addends = map_grid(c, [&](double value) { return widened(point(value), error); });
    return structure_bound(multiply_add(points(decode(a_)), points(decode(b_)), addends), narrowest_accumulator(entry),
                           entry.result, 2 * structure_unit);
  }

  [[nodiscard]] Expected unary(uint32_t code, const Matrix& first) const {
    if (code == opcode::s_negate || code == opcode::f_negate) return elementwise(Arithmetic::negate, first, first);
    const Matrix moved = code == opcode::transpose ? transposed(first) : first;
    return list_->result.component == type_ ? exactly(moved) : converted(moved, list_->result.component);
  }

  [[nodiscard]] Expected outcome(const TestSite& site, double error) const {
    if (site.action == Action::fill)
      return values_of(type_, Reals(x_.rows, x_.columns, static_cast<double>(site_numbers(list_->operand).back())));
    const Reals values = operand(site, 0, error);
    const Matrix first = encode(type_, values);
    const auto doubled_where = [&](auto condition) {
      return values_of(type_, tabulate(x_.rows, x_.columns, [&](uint32_t row, uint32_t column) {
                         return values(row, column) * (condition(row, column) ? 2 : 1);
                       }));
    };
    switch (site.action) {
      case Action::unary: return unary(site.opcode, first);
      case Action::binary:
        return elementwise(arithmetic_of(site.opcode), first, encode(type_, operand(site, 1, error)));
      case Action::scale: return elementwise(Arithmetic::scale, first, Matrix{encode(type_, Reals(1, 1, x_(0, 0)))});
      case Action::components: return doubled_where([](uint32_t, uint32_t) { return true; });
      case Action::per_element: return doubled_where([](uint32_t i, uint32_t j) { return (i + 2 * j) % 5 < 2; });
      case Action::reduce: return values_of(type_, reduced(values, Reduction::row, Combiner::max, x_.rows, x_.columns));
      default: return exactly(first);
    }
  }

  const SiteList* list_;
  Component type_;
  Reals x_;
  Reals y_;
  Matrix a_;
  Matrix b_;
  Matrix c_;
  Reals product_;
};

}  // namespace

Dispatch sites_dispatch(const SiteList& list, bool is_lean, Random& random) {
  const SiteData data(list, is_lean, random);
  const MatrixType& type = list.operand;
  Buffer out{.name = "out"};
  std::vector<Buffer> tested;
  for (const Memory memory : memories) {
    if (uses_memory(list)) tested.push_back(canvas(std::string(name_of(memory)), memory_bytes(type)));
  }
  for (uint32_t i = 0; i < list.sites.size(); ++i) {
    const TestSite& site = list.sites[i];
    const std::string label = numbered("site", i);
    const Addresses plain = addresses_of(list.result, plain_placement(list.result, i));
    if (!site.memory) {
      expect(out, label, data.expected(site), plain);
      continue;
    }
    Buffer& memory = tested.at(static_cast<size_t>(*site.memory));
    const Addresses tile = addresses_of(type, tile_placement(type, site.layout.value_or(Layout::row_major), site.tile));
    if (!site.stores()) {
      const Matrix values = distinct_values(type, random);
      put(memory, values, tile);
      expect(out, label, exactly(values), plain);
    } else {
      expect(memory, label, data.expected(site), tile);
    }
  }

  // The last number is the 1 that steers the control flow.
  std::vector<uint64_t> numbers = site_numbers(type);
  numbers.push_back(1);
  Dispatch dispatch{.buffers = buffers(data.operands(), std::move(out), uniform_buffer("stored", numbers),
                                       uniform_buffer("uniform", numbers))};
  data.add_factors(dispatch.buffers);
  if (uses_memory(list)) {
    const size_t addressed = dispatch.buffers.size() + static_cast<size_t>(Memory::address);
    dispatch.addresses = {{static_cast<uint32_t>(4 * numbers.size()), static_cast<uint32_t>(addressed)}};
    numbers.resize(numbers.size() + 2);
  }
  std::ranges::move(tested, std::back_inserter(dispatch.buffers));
  dispatch.push_constants = words(numbers);
  return dispatch;
}

}  // namespace coopcheck
