#include "cases/kernel/qcom_rows.hpp"

#include "cases/support/family.hpp"
#include "cases/support/qcom.hpp"

namespace coopcheck {

Pipeline RowKernel::pipeline(const Capabilities& device, std::string shader) const {
  Pipeline key = compute_pipeline(device, std::move(shader), subgroups);
  define_entry(key, entry);
  return key.require({Feature::qcom_conversion});
}

std::array<uint32_t, 3> RowKernel::workgroups(const Sizes& sizes) const {
  return {tiles_in(sizes.n, entry.n), tiles_in(sizes.m, subgroups * entry.m), 1};
}

Buffer RowKernel::weights(std::string name, const Matrix& b) const {
  const Matrix columns = transposed(zero_padded(b, entry.b_type()));
  return input(std::move(name), columns, padded_addresses(columns, 0));
}

std::vector<SweepPoint> RowKernel::sweep() const {
  std::vector<SweepPoint> points = tile_sweep(entry);
  points.push_back({.sizes = {(subgroups * entry.m) + 1, (2 * entry.n) + 1, (4 * entry.k) + 1}, .third = 1});
  return points;
}

std::vector<RowKernel> row_kernels(const Capabilities& device) {
  const uint32_t size = device.limits.subgroup_size;
  std::vector<RowKernel> kernels;
  for (const Entry& entry : distinct_entries(device)) {
    // A column of B is then 32 bytes too, which any load can take.
    if (entry.c == entry.result && bytes_of(entry.b) == bytes_of(entry.a) &&
        !(entry.saturating && is_float(entry.result)) && can_construct(entry.a_type(), size) &&
        can_extract(entry.result_type(), entry.result, size)) {
      kernels.push_back({entry, std::min(max_subgroups(device), 2U)});
    }
  }
  return kernels;
}

Addresses padded_addresses(const Matrix& matrix, uint32_t padding) {
  const size_t stride = size_t{matrix.columns() + padding} * bytes_of(matrix.type);
  return addresses_of(matrix.type, matrix.rows(), matrix.columns(), {.stride = stride});
}

}  // namespace coopcheck
