#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_overlapped {
namespace {

const Cap store_cap{"khr.store_*",
                    "A store's lines never overlap.",
                    {},
                    "Two elements would race for one address, so no result is promised."};

// A load's stride may be shorter than a line. With zero, one line fills the matrix, as a bias vector does.
void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Layout layout : layouts) {
      for (const Memory memory : memories) {
        const Transfer transfer{Direction::load, type, layout, memory};
        add_transfers(device, cases.with({{"type", type}, {"layout", layout}, {"memory", memory}}), transfer,
                      overlapped_placements(transfer));
      }
    }
  }
}

const Family family{"khr.load_overlapped",
                    {.rule = "khr.load.short_stride", .quick = Coverage::values, .operation = BasicOperation::load},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_overlapped
