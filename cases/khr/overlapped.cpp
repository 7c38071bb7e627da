#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"

namespace coopcheck {
namespace {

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
                    {.rule = "SPV_KHR_cooperative_matrix, Cooperative Matrix Layout: a load's stride is 0 or more"},
                    enumerate};

}  // namespace
}  // namespace coopcheck
