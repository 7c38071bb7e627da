#include "cases/support/shapes.hpp"
#include "cases/khr/arithmetic.hpp"
#include "cases/khr/convert.hpp"
#include "cases/support/multiply.hpp"
#include "cases/support/sampler.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::nv2_shapes {
namespace {

constexpr size_t largest_stride = UINT16_MAX;
const Cap stride_cap{"nv2.flexible_load|nv2.flexible_store|nv2.workgroup_load|nv2.workgroup_store",
                     "A stride is at most {} bytes.",
                     {largest_stride},
                     "Larger ones would make buffers of many megabytes, and the khr group has them."};

// The KHR operations again, on multiples of the granularities: in subgroup scope, and at each workgroup size.

// In these families even a software device's quick tier has 3×2 granules, which is both odd and large.
std::vector<SizedType> types_in(const Capabilities& device, const Cases& cases, Scope scope) {
  std::vector<SizedType> types = flexible_types(device, cases, scope);
  for (SizedType& type : types) {
    if (type.granules == 6) type.tier = Tier::quick;
  }
  return types;
}

template <Scope scope, Direction direction>
void enumerate_transfers(const Capabilities& device, Cases& cases) {
  for (const SizedType& type : types_in(device, cases, scope)) {
    const Cases of_type = type.within(cases);
    for (const Layout layout : one_of(of_type, type.params, name_of(direction), layouts)) {
      for (const Memory memory : one_of(of_type, type.params, name_of(direction), memories)) {
        const Transfer transfer{direction, type.shape, layout, memory};
        std::vector<NamedPlacement> placements = padded_placements(transfer, device.limits);
        std::erase_if(placements, [](const NamedPlacement& placement) { return placement.stride > largest_stride; });
        if (direction == Direction::load) placements.push_back(overlapped_placements(transfer).front());
        add_transfers(device, of_type.with({{"layout", layout}, {"memory", memory}}), transfer, placements);
      }
    }
  }
}

template <Scope scope>
void enumerate_multiplies(const Capabilities& device, Cases& cases) {
  for (const Sized<Entry>& entry : flexible_entries(device, cases, scope)) {
    const Cases of_entry = entry.within(cases);
    for (const Layout a : one_of(of_entry, entry.params, "a", layouts)) {
      for (const Layout b : one_of(of_entry, entry.params, "b", layouts)) {
        const OperandLayouts operands{a, b};
        add_multiplies(of_entry.with({{"layouts", operands}}), multiply_pipeline(device, entry.shape, operands),
                       entry.shape, operands);
      }
    }
  }
}

template <Scope scope>
void enumerate_arithmetic(const Capabilities& device, Cases& cases) {
  for (const SizedType& type : types_in(device, cases, scope)) {
    for (const Arithmetic operation : one_of(cases, type.params, "operation", all_arithmetic)) {
      add_arithmetic(device, type.within(cases).weighing(2), type.shape, operation);
    }
  }
}

template <Scope scope>
void enumerate_conversions(const Capabilities& device, Cases& cases) {
  const TypeSupport support(device, true);
  for (const SizedType& type : flexible_types(device, cases, scope)) {
    std::vector<MatrixType> targets;
    for (const Component component : all_components) {
      MatrixType to = type.shape;
      to.component = component;
      if (to != type.shape && support.needs(to)) targets.push_back(to);
    }
    for (const MatrixType& to : one_of(cases, type.params, "target", targets)) {
      add_conversion(device, type.within(cases), type.shape, to);
    }
  }
}

const FamilyTraits flexible{.rule = "nv2.flexible",
                            .needs = {Feature::cooperative_matrix, Feature::nv2_flexible_dimensions},
                            .quick = Coverage::values,
                            .slow = true};
const FamilyTraits workgroup{
    .rule = "nv2.workgroup",
    .needs = {Feature::cooperative_matrix, Feature::nv2_workgroup_scope, Feature::nv2_flexible_dimensions},
    .quick = Coverage::values,
    .slow = true};

// A fault can need one type in one large shape, so the cheapest families keep them all. In docs/findings-nvidia.md,
// parts of a 512×16 8-bit B matrix are not stored.
FamilyTraits on_all_shapes(BasicOperation operation, std::string_view witnesses = {}) {
  FamilyTraits traits = flexible;
  traits.witnesses = witnesses;
  traits.whole = true;
  traits.operation = operation;
  return traits;
}

FamilyTraits of_operation(BasicOperation operation, FamilyTraits traits) {
  traits.operation = operation;
  return traits;
}

FamilyTraits multiplying(FamilyTraits traits, std::string_view rule) {
  traits.rule = rule;
  traits.role = Role::multiply;
  return of_operation(BasicOperation::multiply, traits);
}

const Family flexible_load{"nv2.flexible_load", on_all_shapes(BasicOperation::load),
                           enumerate_transfers<Scope::subgroup, Direction::load>};
const Family flexible_store{"nv2.flexible_store", on_all_shapes(BasicOperation::store),
                            enumerate_transfers<Scope::subgroup, Direction::store>};
const Family flexible_mul_add{"nv2.flexible_mul_add",
                              multiplying(flexible, "nv2.flexible khr.mul_add.float_bounds[entry!=s*|u*]"),
                              enumerate_multiplies<Scope::subgroup>};
const Family flexible_arithmetic{"nv2.flexible_arithmetic", of_operation(BasicOperation::arithmetic, flexible),
                                 enumerate_arithmetic<Scope::subgroup>};
const Family flexible_convert{"nv2.flexible_convert",
                              on_all_shapes(BasicOperation::conversion, "matrix=u8_b,granule=32x16,multiple=x16x1"),
                              enumerate_conversions<Scope::subgroup>};
const Family workgroup_load{"nv2.workgroup_load", of_operation(BasicOperation::load, workgroup),
                            enumerate_transfers<Scope::workgroup, Direction::load>};
const Family workgroup_store{"nv2.workgroup_store", of_operation(BasicOperation::store, workgroup),
                             enumerate_transfers<Scope::workgroup, Direction::store>};
const Family workgroup_mul_add{"nv2.workgroup_mul_add",
                               multiplying(workgroup, "nv2.workgroup khr.mul_add.float_bounds[entry!=s*|u*]"),
                               enumerate_multiplies<Scope::workgroup>};
const Family workgroup_arithmetic{"nv2.workgroup_arithmetic", of_operation(BasicOperation::arithmetic, workgroup),
                                  enumerate_arithmetic<Scope::workgroup>};
const Family workgroup_convert{"nv2.workgroup_convert", of_operation(BasicOperation::conversion, workgroup),
                               enumerate_conversions<Scope::workgroup>};

}  // namespace
}  // namespace coopcheck::nv2_shapes
