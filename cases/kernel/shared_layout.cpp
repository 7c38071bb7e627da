// A product whose operands and result pass through shared memory, in layouts and at strides that push constants choose.
#include <fmt/format.h>

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/usual_entry.hpp"

namespace coopcheck::kernel_shared_layout {
namespace {

constexpr uint32_t steps = 2;

std::array<MatrixType, 3> staged_types(const Entry& entry) {
  return {entry.a_type(), entry.b_type(), entry.result_type()};
}

size_t stride_of(const MatrixType& type, Layout layout, bool padded) {
  return least_placement(type, layout).stride + (padded ? required_alignment(type, layout) : 0);
}

// In bytes, for either layout.
size_t room_for(const MatrixType& type) {
  const auto room = [&](Layout layout) { return line_count(type, layout) * stride_of(type, layout, true); };
  return round_up(std::max(room(Layout::row_major), room(Layout::column_major)), 16);
}

// Bit i of `transposes` makes the i-th staged matrix column-major.
Layout layout_of(uint32_t transposes, uint32_t i) { return layouts[(transposes >> i) & 1U]; }

Dispatch dispatch_of(const Entry& entry, uint32_t transposes, bool padded, Random& random) {
  const ChainOperands operands(entry, steps, steps, random);
  std::vector<uint64_t> constants{steps};
  uint32_t i = 0;
  for (const MatrixType& type : staged_types(entry)) {
    const Layout layout = layout_of(transposes, i++);
    constants.insert(constants.end(),
                     {static_cast<uint64_t>(layout), stride_of(type, layout, padded) / bytes_of(type.component)});
  }
  return {.buffers = operands.buffers_with({operands.sum(0, {{0, 0}, {1, 1}})}), .push_constants = words(constants)};
}

Pipeline pipeline_of(const Capabilities& device, const Entry& entry) {
  const auto room = [](const MatrixType& type) {
    return static_cast<uint32_t>(room_for(type) / bytes_of(type.component));
  };
  return entry_pipeline(device, "kernel/shared_layout.comp", entry)
      .define("A_ROOM", room(entry.a_type()))
      .define("B_ROOM", room(entry.b_type()))
      .define("R_ROOM", room(entry.result_type()));
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = chainable(distinct_entries(device), steps);
  std::erase_if(entries, [&](const Entry& entry) {
    return room_for(entry.a_type()) + room_for(entry.b_type()) + room_for(entry.result_type()) >
           shared_memory_for(device, entry.scope);
  });
  for (const auto& [entry, tier] : usual_and_others(cases, "layout", entries, 15)) {
    const Pipeline pipeline = pipeline_of(device, entry);
    for (uint32_t transposes = 0; transposes < 8; ++transposes) {
      const std::string names = fmt::format("{}_{}_{}", name_of(layout_of(transposes, 0)),
                                            name_of(layout_of(transposes, 1)), name_of(layout_of(transposes, 2)));
      for (const bool padded : {false, true}) {
        cases.add({{"entry", entry}, {"layouts", names}, {"padding", padded ? "padded" : "tight"}}, pipeline,
                  std::bind_front(dispatch_of, entry, transposes, padded), tier);
      }
    }
  }
}

const Family family{"kernel.shared_layout",
                    {.rule = "khr.memory.shared khr.program.control_flow khr.program.uniform_operands", .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_shared_layout
