// C = A·B + bias in one float type, on operands that the host pads to whole tiles and packs tile by tile.
#include "cases/kernel/operands.hpp"
#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck::kernel_packed_bias {
namespace {

bool fits(const Entry& entry) {
  return is_float(entry.a) && entry.b == entry.a && entry.c == entry.a && entry.result == entry.a &&
         !entry.saturating && entry.scope == Scope::subgroup && lines_may_abut(entry.a_type(), Layout::row_major) &&
         lines_may_abut(entry.b_type(), Layout::row_major);
}

Buffer packed_tiles(std::string name, const Matrix& matrix, const MatrixType& tile) {
  const Addresses addresses = tabulate(matrix.rows(), matrix.columns(), [&](size_t i, size_t j) {
    const size_t index = (i / tile.rows * (matrix.columns() / tile.columns)) + (j / tile.columns);
    return ((((index * tile.rows) + (i % tile.rows)) * tile.columns) + (j % tile.columns)) * bytes_of(matrix.type);
  });
  return input(std::move(name), matrix, addresses);
}

// The result covers the padding too: the bias in the added rows, and zero in the added columns.
Multiply padded_data(const Entry& entry, const Sizes& sizes, bool dense, Random& random) {
  const Entry whole = resized(entry, sizes);
  const Multiply drawn = dense ? precision_multiply(whole, random) : structure_multiply(whole, random);
  Multiply data{.a = zero_padded(drawn.a, entry.a_type()), .b = zero_padded(drawn.b, entry.b_type())};
  data.c = first_row_repeated(zero_padded(drawn.c, entry.c_type()), data.a.rows());
  const Product product = multiply_add(data.a, data.b, data.c);
  data.result = dense ? precision_bound(product, entry, entry.result)
                      : structure_bound(product, entry.result, entry.result, structure_unit);
  return data;
}

Dispatch dispatch_of(const Entry& entry, Multiply data) {
  const Sizes padded{data.a.rows(), data.b.columns(), data.a.columns()};
  return {.buffers = buffers(packed_tiles("a", data.a, entry.a_type()), packed_tiles("b", data.b, entry.b_type()),
                             input("bias", first_row_repeated(data.c, 1), packed_addresses(entry.c, 1, padded.n)),
                             output("c", std::move(data.result), packed_addresses(entry.result, padded.m, padded.n)),
                             uniform_buffer("sizes", {padded.m, padded.n, padded.k})),
          .workgroups = {padded.n / entry.n, padded.m / entry.m, 1}};
}

Pipeline pipeline_of(const Capabilities& device, const Entry& entry) {
  Pipeline pipeline = compute_pipeline(device, "kernel/packed_bias.comp");
  define_scalar(pipeline, "M", entry.a);
  // From SPIR-V 1.6 on, a specialized workgroup size is LocalSizeId, which needs maintenance4.
  pipeline.require(matrix_features(entry.a)).require({Feature::maintenance4});
  pipeline.specialize(0, device.limits.subgroup_size);
  pipeline.specialize(1, entry.m).specialize(2, entry.n).specialize(3, entry.k);
  return pipeline;
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (!fits(entry)) continue;
    const Pipeline pipeline = pipeline_of(device, entry);
    const auto add = [&](std::string_view kind, const Sizes& sizes, Tier tier) {
      const bool dense = kind == "dense";
      if (!(dense ? has_precision_data : has_structure_data)(resized(entry, sizes))) return;
      const auto prepare = [=](Random& random) {
        return dispatch_of(entry, draw_until_nonzero([&] { return padded_data(entry, sizes, dense, random); }));
      };
      cases.add({{"entry", entry}, {"sweep", kind}, {"problem", sizes}}, pipeline, prepare, tier);
    };

    for (const SweepPoint& at : tile_sweep(entry)) add("edges", at.sizes, at.tier);
    for (uint32_t rest = 1; rest < std::max({entry.m, entry.n, entry.k}); ++rest) {
      add("ragged", {entry.m + rest, (2 * entry.n) + rest, (3 * entry.k) + rest}, rest == 1 ? Tier::quick : Tier::full);
    }
    add("long", {2 * entry.m, 2 * entry.n, 64 * entry.k}, Tier::full);
    add("dense", {entry.m, entry.n, entry.k}, Tier::quick);
  }
}

const Family family{"kernel.packed_bias",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.load.short_stride "
                             "khr.specialization.types khr.specialization.workgroup_size",
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_packed_bias
