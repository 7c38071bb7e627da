#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_reinterpreted {
namespace {

const Cap float_cap{"khr.*_reinterpreted",
                    "An array of another float type holds only f16 and bf16 matrices, and is never in shared "
                    "memory.",
                    {},
                    "A float that is copied need not keep the bits of a NaN, which other components could look "
                    "like."};

std::vector<Pointee> pointees_for(Component component, Memory memory) {
  using enum Component;
  std::vector<Pointee> pointees{{u8}, {u16}, {u32}, {u64}, {u8, 4}, {u32, 2}, {u32, 4}};
  for (const uint32_t lanes : {2U, 4U}) add_distinct(pointees, {component, lanes});
  // A float that is copied need not keep a NaN's bits, so no pair of these components may look like one, and the
  // shader must not copy them through shared memory.
  if ((component == f16 || component == bf16) && memory != Memory::shared) pointees.push_back({f32, 4});
  std::erase(pointees, Pointee{component});
  return pointees;
}

// The array's element type sets the unit of the offset and the stride. Its bytes are reinterpreted, never converted.
template <Direction direction>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Layout layout : layouts) {
      for (const Memory memory : memories) {
        const std::vector<Pointee> pointees = pointees_for(type.component, memory);
        // Each type has a few pointees in every layout and memory. The others weigh more, so that the full tier
        // takes only those that add a pair.
        const std::vector<Pointee> usual = some_of(cases, name_of(type).append(name_of(direction)), pointees, 3);
        for (const Pointee pointee : pointees) {
          const bool is_usual = std::ranges::count(usual, pointee) > 0;
          const Params params{{"type", type}, {"layout", layout}, {"memory", memory}, {"pointee", pointee}};
          if (!is_usual && !one_in(cases, params, name_of(direction), 3)) continue;
          const Transfer transfer{direction, type, layout, memory, pointee};
          const Cases named = is_usual ? cases.with(params) : cases.with(params, Tier::full).weighing(4);
          add_transfers(device, named, transfer, padded_placements(transfer, device.limits));
        }
      }
    }
  }
}

const Family load{
    "khr.load_reinterpreted",
    {.rule = "khr.memory.pointee khr.load.address", .quick = Coverage::values, .operation = BasicOperation::load},
    enumerate<Direction::load>};
const Family store{"khr.store_reinterpreted",
                   {.rule = "khr.memory.pointee khr.store.address khr.store.only_elements",
                    .quick = Coverage::values,
                    .operation = BasicOperation::store},
                   enumerate<Direction::store>};

}  // namespace
}  // namespace coopcheck::khr_reinterpreted
