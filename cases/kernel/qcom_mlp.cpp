// A fused MLP: Y (m×n) = relu(X (m×k) · W1 + b1) · W2 + b2.
#include <cmath>

#include "cases/kernel/qcom_rows.hpp"
#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck::kernel_qcom_mlp {
namespace {

struct Problem {
  Sizes sizes;
  uint32_t hidden = 0;
  uint32_t padding = 0;
};

struct Layer {
  Matrix weights;
  Matrix bias;  // One row.
};

struct Data {
  Matrix x;
  Layer first;
  Layer second;
  Expected y;
};

bool rejects_zeros(const Data& data) { return coopcheck::rejects_zeros(data.y); }

// Whole numbers up to `most`. An unsigned result leaves no room for a negative product.
Reals small_numbers(const Entry& entry, Component type, uint32_t rows, uint32_t columns, uint32_t most,
                    Random& random) {
  const bool any_sign = lowest(type) < 0 && lowest(entry.result) < 0;
  return map_grid(small_multiples(rows, columns, most, 1, random),
                  [=](double x) { return any_sign ? x : std::abs(x); });
}

// Each output has at most four terms, dealt so that every input has its turn before any has a second. A hidden unit is
// then at most 4·7·3 + 7, which every operand type holds, and its bound stays far below one term of the next layer.
constexpr uint32_t most_terms = 4;
constexpr uint32_t most_input = 7;
constexpr uint32_t most_weight = 3;

Layer draw_layer(const Entry& entry, uint32_t inputs, uint32_t outputs, Random& random) {
  const uint32_t terms = std::min({std::max(tiles_in(inputs, outputs), 2U), most_terms, inputs});
  const std::vector<uint32_t> order = permutation(inputs, random);
  Grid<uint8_t> kept(inputs, outputs);
  for (uint32_t i = 0; i < outputs * terms; ++i) kept(order[i % inputs], i / terms) = 1;
  return {encode(entry.b, masked(small_numbers(entry, entry.b, inputs, outputs, most_weight, random), kept)),
          encode(entry.c, small_numbers(entry, entry.c, 1, outputs, most_input, random))};
}

Product apply(const Layer& layer, const Bounds& inputs) {
  return multiply_add(inputs, points(decode(layer.weights)),
                      points(decode(first_row_repeated(layer.bias, inputs.rows))));
}

Data draw_data(const Entry& entry, const Problem& problem, Random& random) {
  const auto [m, n, k] = problem.sizes;
  Data data{encode(entry.a, small_numbers(entry, entry.a, m, k, most_input, random)),
            draw_layer(entry, k, problem.hidden, random),
            draw_layer(entry, problem.hidden, n, random),
            {}};
  const bool exact = is_integer(entry.result);
  const Product first = apply(data.first, points(decode(data.x)));
  const Bounds sums = exact ? points(first.value) : precision_bound(first, entry, entry.result).allowed;
  const Product second = apply(data.second, map_grid(sums, [&](Interval sum) {
                                 const Interval unit{std::max(sum.low, 0.0), std::max(sum.high, 0.0)};
                                 return exact ? unit : rounded_either_way(entry.a, unit);
                               }));
  data.y = exact ? exactly(encode(entry.result, second.value)) : precision_bound(second, entry, entry.result);
  return data;
}

Dispatch dispatch_of(const RowKernel& kernel, const Problem& problem, Random& random) {
  Data data = draw_until_nonzero([&] { return draw_data(kernel.entry, problem, random); });
  const auto bias = [&](std::string name, const Layer& layer) {
    const Matrix row = zero_padded(layer.bias, {.rows = 1, .columns = kernel.entry.n});
    return input(std::move(name), row, padded_addresses(row, 0));
  };
  const auto [m, n, k] = problem.sizes;
  Addresses of_y = padded_addresses(data.y.ideal, problem.padding);
  return {.buffers = buffers(input("x", data.x, padded_addresses(data.x, problem.padding)),
                             kernel.weights("w1", data.first.weights), bias("b1", data.first),
                             kernel.weights("w2", data.second.weights), bias("b2", data.second),
                             output("y", std::move(data.y), std::move(of_y))),
          .push_constants = words({m, n, k, problem.hidden, k + problem.padding, n + problem.padding}),
          .workgroups = kernel.workgroups(problem.sizes)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const RowKernel& kernel : row_kernels(device)) {
    const Entry& entry = kernel.entry;
    // A row of the accumulator must be whole rows of A.
    if (entry.n % entry.k != 0) continue;
    const Pipeline pipeline = kernel.pipeline(device, "kernel/qcom_mlp.comp");
    for (const SweepPoint& at : kernel.sweep()) {
      const Problem problem{at.sizes, (1 + (at.turn % 2)) * entry.n, row_paddings[at.third]};
      const auto prepare = [=](Random& random) { return dispatch_of(kernel, problem, random); };
      cases.add({{"entry", entry},
                 {"problem", at.sizes},
                 {"hidden", numbered("hidden", problem.hidden)},
                 {"padding", numbered("pad", problem.padding)}},
                pipeline, prepare, at.tier);
    }
  }
}

const Family family{"kernel.qcom_mlp",
                    {.rule = "qcom.sub_array qcom.construct qcom.extract khr.mul_add.product "
                             "khr.mul_add.float_bounds[entry!=s*|u*]",
                     .needs = {Feature::cooperative_matrix, Feature::qcom_conversion},
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_qcom_mlp
