#include <fmt/format.h>

#include "cases/support/assembly.hpp"
#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"

namespace coopcheck::khr_stride_type {
namespace {

constexpr const char* wide_stride_readings =
    "SPV_KHR_cooperative_matrix lets the stride have any integer type; but Vulkan's SPIR-V environment limits the "
    "stride to 32 bits, which may mean its type and not only its value";

// In words. The last row is beyond the reach of a narrow type, yet the stride itself is positive whichever way it is
// extended.
size_t stride_for(const MatrixType& type, Component integer) {
  const size_t step = required_alignment(type, Layout::row_major) / 4;
  const size_t reach = bytes_of(integer) == 2 ? 65536 : 256;
  const size_t wanted = std::min((reach / std::max(type.rows - 1, 1U)) + 1, (reach / 2) - step);
  return std::max(round_up(wanted, step), plain_placement(type).stride / 4);
}

Dispatch stride_dispatch(Direction direction, const MatrixType& type, size_t stride, Random& random) {
  const Matrix values = distinct_values(type, random);
  const Addresses addresses = addresses_of(type, {.stride = 4 * stride});
  const Buffer parameter = uniform_buffer("stride", {stride});
  if (direction == Direction::load) {
    return {.buffers =
                buffers(input("in", values, addresses), plain_output("out", type, {exactly(values)}), parameter)};
  }
  return {.buffers = buffers(output("out", exactly(values), addresses), plain_input("in", type, {values}), parameter)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  using enum Component;
  for (const Component integer : {u8, s8, u16, s16, s32, u64, s64}) {
    std::vector<MatrixType> types = matrix_types(device);
    std::erase_if(types, [&](const MatrixType& type) {
      return line_bytes(type, Layout::row_major) % 4 != 0 ||
             static_cast<double>(stride_for(type, integer)) > largest(integer);
    });
    for (const Direction direction : {Direction::load, Direction::store}) {
      const Cases some = cases.with({{"stride", integer}, {"direction", direction}})
                             .disputed(bytes_of(integer) == 8 ? wide_stride_readings : "");
      const std::string tested = direction == Direction::load ? "FROM" : "TO";
      const std::string plain = direction == Direction::load ? "TO" : "FROM";
      for (const MatrixType& type : some_of(some, fmt::format("{}{}", name_of(integer), name_of(direction)), types)) {
        Pipeline pipeline = assembly_pipeline(device, "khr/stride_type.spvasm", {{"M", type}}, {integer});
        pipeline.define(tested, "%tested").define(tested + "_STRIDE", "%stride");
        pipeline.define(plain, "%plain").define(plain + "_STRIDE", "${M_STRIDE}");
        pipeline.define("CONVERT", conversion_from_word(integer));
        const size_t stride = stride_for(type, integer);
        some.add({{"type", type}}, pipeline,
                 with_four_buffers([=](Random& random) { return stride_dispatch(direction, type, stride, random); }));
      }
    }
  }
}

const Family family{"khr.stride_type", {.rule = "khr.memory.stride_type", .quick = Coverage::values}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_stride_type
