#include "cases/support/chain.hpp"

#include <cmath>

#include "cases/support/family.hpp"
#include "framework/model/errors.hpp"
#include "reference/product.hpp"

namespace coopcheck {
namespace {

bool wraps(const Entry& entry) { return is_integer(entry.result) && !entry.saturating; }

// What |c| + Σ|a·b| may reach. C takes an eighth of it.
uint32_t sum_limit(const Entry& entry) {
  if (is_integer(entry.result))
    return static_cast<uint32_t>(std::min({largest(entry.c), largest(entry.result), 0x1p30}));
  const double most = is_float8(entry.a) || is_float8(entry.b) ? 256 : 2048;
  return static_cast<uint32_t>(std::min(structure_limit(narrowest_accumulator(entry)), most));
}

// Whole numbers up to `most`, and up to 8, which every type holds exactly.
Reals whole_numbers(const Entry& entry, const MatrixType& type, uint32_t most, Random& random) {
  const Reals values = small_multiples(type.rows, type.columns, std::clamp(most, 1U, 8U), 1, random);
  const bool negatives = lowest(type.component) < 0 && lowest(entry.result) < 0;
  return negatives ? values : map_grid(values, [](double value) { return std::abs(value); });
}

// Keeps a run of `kept` elements in each row, each run starting where the one above ended.
Reals thinned(const Reals& dense, uint32_t kept, Random& random) {
  const uint32_t shift = random.below(dense.columns);
  return tabulate(dense.rows, dense.columns, [&](uint32_t row, uint32_t column) {
    return (column + shift + (row * (dense.columns - kept))) % dense.columns < kept ? dense(row, column) : 0.0;
  });
}

}  // namespace

uint32_t longest_chain(const Entry& entry) { return sum_limit(entry) - (sum_limit(entry) / 8); }

std::vector<Entry> chainable(std::vector<Entry> entries, uint32_t steps) {
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.c != entry.result || (!wraps(entry) && longest_chain(entry) < steps);
  });
  return entries;
}

ChainOperands::ChainOperands(const Entry& multiply, uint32_t tiles, uint32_t steps, Random& random, Sparse sparse)
    : entry(multiply) {
  const uint32_t each_step = longest_chain(entry) / std::max(steps, 1U);
  if (each_step == 0 && !wraps(entry)) throw SuiteError("the case's chain is too long for its accumulator");
  const uint32_t kept = std::clamp(each_step / 4, 1U, entry.k);
  const auto a_most = std::max(static_cast<uint32_t>(std::sqrt(each_step / kept)), 1U);
  const auto draw = [&](const MatrixType& type, uint32_t most) {
    if (wraps(entry)) return full_range_integers(type.component, type.rows, type.columns, random);
    Reals values = whole_numbers(entry, type, most, random);
    if (type.use == Use::a && sparse == Sparse::a) values = thinned(values, kept, random);
    if (type.use == Use::b && sparse == Sparse::b) values = transposed(thinned(transposed(values), kept, random));
    return encode(type.component, values);
  };
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    a.push_back(draw(entry.a_type(), a_most));
    b.push_back(draw(entry.b_type(), each_step / kept / a_most));
    c.push_back(draw(entry.c_type(), sum_limit(entry) / 8));
  }
}

Expected ChainOperands::sum(uint32_t start, const std::vector<Term>& terms) const {
  if (terms.empty()) return exactly(c.at(start));
  // The sum of the products is the product of the tiles laid side by side.
  const auto depth = static_cast<uint32_t>(entry.k * terms.size());
  const Matrix wide{entry.a, tabulate(entry.m, depth, [&](uint32_t i, uint32_t k) {
                      return a.at(terms[k / entry.k].a).bits(i, k % entry.k);
                    })};
  const Matrix tall{entry.b, tabulate(depth, entry.n, [&](uint32_t k, uint32_t j) {
                      return b.at(terms[k / entry.k].b).bits(k % entry.k, j);
                    })};
  if (is_integer(entry.result)) return exactly(integer_multiply_add(entry, wide, tall, c.at(start)));
  return structure_bound(multiply_add(wide, tall, c.at(start)), narrowest_accumulator(entry), entry.result, 1);
}

std::vector<Buffer> ChainOperands::inputs() const {
  return buffers(plain_input("a", entry.a_type(), a), plain_input("b", entry.b_type(), b),
                 plain_input("c", entry.c_type(), c));
}

std::vector<Buffer> ChainOperands::buffers_with(std::vector<Expected> results) const {
  std::vector<Buffer> all = inputs();
  all.push_back(plain_output("out", entry.result_type(), std::move(results)));
  return all;
}

}  // namespace coopcheck
