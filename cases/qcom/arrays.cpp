#include "cases/qcom/arrays.hpp"

namespace coopcheck {

std::string_view name_of(Spelling spelling) {
  return std::array{"literal", "spec", "expression"}[static_cast<size_t>(spelling)];
}

void define_sizes(Pipeline& pipeline, Spelling spelling, const std::vector<uint32_t>& sizes) {
  pipeline.define(std::string("SIZES_").append(name_of(spelling))).require(qcom_features);
  for (uint32_t id = 0; id < sizes.size(); ++id) {
    if (spelling == Spelling::literal) {
      pipeline.define(numbered("SIZE_", id), sizes[id]);
    } else {
      pipeline.specialize(id, spelling == Spelling::expression ? 2 * sizes[id] : sizes[id]);
    }
  }
}

Matrix array_values(Component type, uint32_t arrays, uint32_t length, Packing packing, Random& random) {
  const uint32_t repeats = packing == Packing::any_order ? 4 / bytes_of(type) : 1;
  const Matrix values = distinct_values(type, arrays, length / repeats, random);
  return {type, tabulate(arrays, length, [&](uint32_t row, uint32_t i) { return values.bits(row, i / repeats); })};
}

Buffer array_input(const Matrix& arrays) {
  return input("in", arrays, packed_addresses(arrays.type, arrays.rows(), arrays.columns()));
}

Buffer array_output(const Matrix& arrays, const std::function<bool(uint32_t row)>& is_written) {
  Addresses addresses = packed_addresses(arrays.type, arrays.rows(), arrays.columns());
  const size_t size = end_of(arrays.type, addresses);
  for (uint32_t row = 0; row < addresses.rows; ++row) {
    if (!is_written(row)) std::fill_n(&addresses(row, 0), addresses.columns, nowhere);
  }
  return output("out", exactly(arrays), std::move(addresses), size);
}

}  // namespace coopcheck
