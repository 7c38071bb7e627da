#include "cases/support/routing.hpp"

namespace coopcheck {
namespace {

constexpr FamilyTraits traits{
    .rule = "VK_NV_cooperative_matrix2: a matrix of flexible dimensions or workgroup scope is a value like any other",
    .needs = {Feature::cooperative_matrix, Feature::nv2_flexible_dimensions},
    .quick = Coverage::values,
    .slow = true};

const Family values{"nv2.values", traits, [](const Capabilities& device, Cases& cases) {
                      add_flexible_samples(device, cases, value_samples, 1,
                                           {"global", "loop_swap", "component_swap", "array_nested_copy",
                                            "struct_members", "parameter_const", "return_early"});
                    }};

const Family instructions{"nv2.instructions", traits, [](const Capabilities& device, Cases& cases) {
                            add_flexible_samples(
                                device, cases, instruction_samples, 1,
                                {"null_matrix", "private_initializer", "insert_component", "copy_object", "phi_swap"});
                          }};

const Family access{"nv2.access", traits, [](const Capabilities& device, Cases& cases) {
                      add_flexible_samples(device, cases, access_samples, 1, {"spec_layout", "ptr_access_chain"});
                    }};

}  // namespace
}  // namespace coopcheck
