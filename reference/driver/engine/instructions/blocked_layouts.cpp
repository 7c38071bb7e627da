// Loads and stores in the layouts of SPV_ARM_cooperative_matrix_layouts.
#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

constexpr auto in_row_blocks = static_cast<uint32_t>(spv::CooperativeMatrixLayout::RowBlockedInterleavedARM);
constexpr auto in_column_blocks = static_cast<uint32_t>(spv::CooperativeMatrixLayout::ColumnBlockedInterleavedARM);
constexpr uint32_t block_rows = 4;
constexpr uint32_t row_bytes = 16;
constexpr uint32_t bytes_a_block = block_rows * row_bytes;
constexpr uint32_t word_bytes = 4;

// A line is a row or a column of blocks, and the stride is the number of blocks that are interleaved.
Transfer plan_blocks(Team team, const Instruction& i) {
  const uint32_t bytes = i.type->bits / 8;
  const uint32_t down = i.type->matrix.rows / block_rows;
  const uint32_t across = i.type->matrix.columns * bytes / row_bytes;
  const bool columns = i.count == in_column_blocks;
  Transfer plan{MatrixMemory(team, i, true),     columns, columns ? across : down,
                columns ? down : across,         bytes,   bytes_a_block,
                uniform(team, i.b, "the stride")};
  tamper(i, plan);
  return plan;
}

// Calls visit(byte offset, element) in the order of memory.
template <class Visit>
void for_each_blocked(const Transfer& plan, uint32_t columns, Visit visit) {
  const uint64_t group_bytes = plan.stride * bytes_a_block;
  for (uint64_t at = 0; at < uint64_t{plan.lines} * plan.line_length * bytes_a_block; at += plan.component_bytes) {
    const uint64_t word = at % group_bytes / word_bytes;
    const uint64_t block = (at / group_bytes * plan.stride) + (word % plan.stride);
    const uint64_t byte = (word / plan.stride * word_bytes) + (at % word_bytes);
    const uint64_t line = block / plan.line_length;
    const uint64_t along = block % plan.line_length;
    const uint64_t row = ((plan.by_columns ? along : line) * block_rows) + (byte / row_bytes);
    const uint64_t column =
        (((plan.by_columns ? line : along) * row_bytes) + (byte % row_bytes)) / plan.component_bytes;
    visit(at, (row * columns) + column);
  }
}

void load_blocked(Team team, const Instruction& i) {
  const Transfer plan = plan_blocks(team, i);
  Dense matrix(i.type->matrix);
  for_each_blocked(plan, matrix.columns,
                   [&](uint64_t at, size_t element) { plan.memory.load(at, plan.component_bytes, matrix, element); });
  scatter(team, *i.type, i.result, matrix);
}

void store_blocked(Team team, const Instruction& i) {
  const Transfer plan = plan_blocks(team, i);
  const Dense matrix = gather(team, *i.type, i.c);
  for_each_blocked(plan, matrix.columns,
                   [&](uint64_t at, size_t element) { plan.memory.store(at, plan.component_bytes, matrix, element); });
}

}  // namespace

TeamHandler blocked_transfer(const Decoder& decoder, uint32_t layout, const Type& type, uint32_t stride, bool stores) {
  if (layout != in_row_blocks && layout != in_column_blocks) violate(rule::not_implemented, "layout {}", layout);
  decoder.require_feature(Feature::arm_layouts, rule::matrix_operands, "its layout");
  const uint32_t group = decoder.constant32(stride);
  if (group != 1 && group != 2 && group != 4) violate(rule::matrix_operands, "its stride is {}, not 1, 2 or 4", group);
  if (type.matrix.rows % (block_rows * (layout == in_column_blocks ? group : 1)) != 0 ||
      type.matrix.columns * type.bits / 8 % (row_bytes * (layout == in_row_blocks ? group : 1)) != 0) {
    violate(rule::matrix_operands, "{} is not made of whole groups of {} blocks", name_of(type.matrix), group);
  }
  if (type.bits > 8 * word_bytes && group > 1) violate(rule::not_implemented, "components that are cut into words");
  return stores ? store_blocked : load_blocked;
}

}  // namespace coopcheck::driver
