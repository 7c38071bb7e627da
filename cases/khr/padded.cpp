#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"

namespace coopcheck::khr_padded {
namespace {

// Lines of a matrix may lie further apart than their length; what lies between them is not part of the matrix.
template <Direction direction>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Layout layout : layouts) {
      for (const Memory memory : memories) {
        const Transfer transfer{direction, type, layout, memory};
        add_transfers(device, cases.with({{"type", type}, {"layout", layout}, {"memory", memory}}), transfer,
                      padded_placements(transfer, device.limits));
      }
    }
  }
}

const Family load{"khr.load_padded",
                  {.rule = "khr.load.address khr.memory.buffer_address[memory=address] "
                           "khr.memory.shared[memory=shared] khr.memory.barrier[memory=shared] "
                           "bfloat16.matrix[type=*bf16*] float8.matrix[type=*e4m3*|*e5m2*]",
                   .operation = BasicOperation::load},
                  enumerate<Direction::load>};
const Family store{"khr.store_padded",
                   {.rule = "khr.store.address khr.store.only_elements khr.memory.buffer_address[memory=address] "
                            "khr.memory.shared[memory=shared] khr.memory.barrier[memory=shared] "
                            "bfloat16.matrix[type=*bf16*] float8.matrix[type=*e4m3*|*e5m2*]",
                    .operation = BasicOperation::store},
                   enumerate<Direction::store>};

}  // namespace
}  // namespace coopcheck::khr_padded
