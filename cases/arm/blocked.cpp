// ARM's layouts. A block has 4 rows of 16 bytes, and the words of a group of 1, 2 or 4 blocks take turns.
#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::arm_blocked {
namespace {

constexpr size_t offset_step = 256;

const Cap blocked_cap{"arm.*",
                      "Offsets are multiples of {} bytes, and blocks of 64-bit components are not interleaved.",
                      {offset_step},
                      "Vulkan's rule for their alignment was not at hand, and the specification does not mention "
                      "components that are cut in two."};

struct Blocked {
  Direction direction;
  MatrixType type;
  Layout order;  // Of the blocks.
  uint32_t group;
  Memory memory;

  [[nodiscard]] uint32_t across() const { return type.columns * bytes_of(type.component) / 16; }
  [[nodiscard]] uint32_t down() const { return type.rows / 4; }
  [[nodiscard]] size_t size() const { return type.bytes() + (2 * offset_step); }
  [[nodiscard]] bool is_valid() const {
    const bool has_whole_blocks = type.bytes() == 64 * across() * down();
    const bool has_whole_components = group == 1 || bytes_of(type.component) <= 4;
    return has_whole_blocks && has_whole_components && (order == Layout::row_major ? across() : down()) % group == 0;
  }
};

Addresses blocked_addresses(const Blocked& access, size_t offset) {
  const size_t group = access.group;
  return tabulate(access.type.rows, access.type.columns, [&](uint32_t row, uint32_t column) {
    const size_t in_row = size_t{column} * bytes_of(access.type.component);
    const size_t block = access.order == Layout::row_major ? (size_t{row / 4} * access.across()) + (in_row / 16)
                                                           : (in_row / 16 * access.down()) + (row / 4);
    const size_t byte = (size_t{row % 4} * 16) + (in_row % 16);
    return offset + (block / group * group * 64) + (byte / 4 * group * 4) + (block % group * 4) + (byte % 4);
  });
}

Dispatch blocked_dispatch(const Blocked& access, size_t offset, Random& random) {
  const MatrixType& type = access.type;
  const Matrix values = distinct_values(type, random);
  const Addresses addresses = blocked_addresses(access, offset);
  return {
      .buffers =
          access.direction == Direction::load
              ? buffers(input("in", values, addresses, access.size()), plain_output("out", type, {exactly(values)}))
              : buffers(output("out", exactly(values), addresses, access.size()), plain_input("in", type, {values})),
      .push_constants = words({offset / (access.memory == Memory::shared ? 16 : bytes_of(type.component))})};
}

void add_access(const Capabilities& device, const Cases& cases, const Blocked& access) {
  const bool is_shared = access.memory == Memory::shared;
  if (!access.is_valid() || (is_shared && access.size() > shared_memory_for(device, access.type.scope))) return;
  Pipeline pipeline = matrix_pipeline(device, "arm/blocked.comp", access.type)
                          .define("LAYOUT", access.order == Layout::row_major ? 4202 : 4203)
                          .define("GROUP", access.group)
                          .require({Feature::arm_layouts});
  if (access.direction == Direction::load) pipeline.define("LOAD");
  if (is_shared) pipeline.define("SHARED_VECTORS", static_cast<uint32_t>(access.size() / 16));
  // The extension needs SPIR-V 1.6.
  if (pipeline.spirv_minor_version < 6) return;
  for (const size_t offset : {size_t{0}, offset_step}) {
    cases.add({{"type", access.type},
               {"layout", access.order},
               {"group", numbered("group", access.group)},
               {"memory", access.memory},
               {"offset", numbered("offset", offset)}},
              pipeline, [=](Random& random) { return blocked_dispatch(access, offset, random); });
  }
}

template <Direction direction>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Layout order : layouts) {
      for (const uint32_t group : {1U, 2U, 4U}) {
        for (const Memory memory : {Memory::buffer, Memory::shared})
          add_access(device, cases, {direction, type, order, group, memory});
      }
    }
  }
  cases.lacks("a matrix type that is made of whole blocks");
}

constexpr FamilyTraits traits{.rule = "arm.row_blocked[layout=row] arm.column_blocked[layout=col]",
                              .needs = {Feature::cooperative_matrix, Feature::arm_layouts},
                              .quick = Coverage::values};
const Family load{"arm.load", traits, enumerate<Direction::load>};
const Family store{"arm.store", traits, enumerate<Direction::store>};

}  // namespace
}  // namespace coopcheck::arm_blocked
