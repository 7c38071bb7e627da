// R = A·B + C, where each invocation gathers a row of A through a table, as in an indirect convolution.
#include "cases/kernel/qcom_rows.hpp"
#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck::kernel_qcom_gather {
namespace {

constexpr uint64_t border = UINT32_MAX;

// For each tap of each row, the element of the image at which it starts. A tap is one tile's K. The taps lie in any
// order, and the first and last of some rows are in the border.
Grid<uint64_t> draw_starts(const Entry& entry, const Sizes& sizes, uint32_t padding, Random& random) {
  const uint32_t taps = tiles_in(sizes.k, entry.k);
  const std::vector<uint32_t> slots = permutation(sizes.m * taps, random);
  return tabulate(sizes.m, taps, [&](uint32_t row, uint32_t tap) {
    const bool outside = (tap == 0 && row % 7 == 2) || (tap + 1 == taps && row % 7 == 5);
    return outside ? border : uint64_t{slots[(row * taps) + tap]} * (entry.k + padding);
  });
}

Multiply draw_data(const Entry& entry, const Sizes& sizes, const Addresses& of_a, Random& random) {
  Multiply data = structure_multiply(resized(entry, sizes), random);
  for (size_t i = 0; i < of_a.values.size(); ++i) {
    if (of_a.values[i] == nowhere) data.a.bits.values[i] = 0;
  }
  data.result = is_float(entry.result)
                    ? structure_bound(multiply_add(data.a, data.b, data.c), entry.result, entry.result, structure_unit)
                    : exactly(integer_multiply_add(entry, data.a, data.b, data.c));
  return data;
}

Dispatch dispatch_of(const RowKernel& kernel, const Sizes& sizes, uint32_t padding, Random& random) {
  const Entry& entry = kernel.entry;
  const Grid<uint64_t> starts = draw_starts(entry, sizes, padding, random);
  const Addresses of_a = tabulate(sizes.m, sizes.k, [&](uint32_t row, uint32_t column) -> size_t {
    const uint64_t start = starts(row, column / entry.k);
    return start == border ? nowhere : (start + (column % entry.k)) * bytes_of(entry.a);
  });
  Multiply data = draw_until_nonzero([&] { return draw_data(entry, sizes, of_a, random); });
  const Addresses of_c = padded_addresses(data.c, padding);
  return {.buffers = buffers(input("image", data.a, of_a), Buffer{.name = "starts", .bytes = words(starts.values)},
                             kernel.weights("b", data.b), input("c", data.c, of_c),
                             output("out", std::move(data.result), of_c)),
          .push_constants = words({sizes.m, sizes.n, sizes.k, sizes.n + padding}),
          .workgroups = kernel.workgroups(sizes)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const RowKernel& kernel : row_kernels(device)) {
    const Pipeline pipeline = kernel.pipeline(device, "kernel/qcom_gather.comp");
    for (const SweepPoint& at : kernel.sweep()) {
      if (!has_structure_data(resized(kernel.entry, at.sizes))) continue;
      const uint32_t padding = row_paddings[at.third];
      const auto prepare = [=](Random& random) { return dispatch_of(kernel, at.sizes, padding, random); };
      cases.add({{"entry", kernel.entry}, {"problem", at.sizes}, {"padding", numbered("pad", padding)}}, pipeline,
                prepare, at.tier);
    }
  }
}

const Family family{"kernel.qcom_gather",
                    {.rule = "qcom.construct qcom.extract khr.mul_add.product "
                             "khr.mul_add.float_bounds[entry!=s*|u*]",
                     .needs = {Feature::cooperative_matrix, Feature::qcom_conversion},
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_qcom_gather
