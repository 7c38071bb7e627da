// The corners of maintenance1's matrix functions: changes of signedness, and other arguments.
#include "cases/nv2/matrix_functions.hpp"

namespace coopcheck::maintenance1_extras {
namespace {

const Family convert_sign{
    "maintenance1.convert_sign",
    {.rule = "maintenance1.convert.signedness",
     .needs = {Feature::cooperative_matrix, Feature::maintenance1_conversions},
     .quick = Coverage::values},
    [](const Capabilities& device, Cases& cases) { add_sign_conversions(device, cases, Dialect::maintenance1); }};
const Family callback_arguments{
    "maintenance1.callback_arguments",
    {.rule = "maintenance1.per_element",
     .needs = {Feature::cooperative_matrix, Feature::maintenance1_per_element_operations},
     .sample = 3,
     .quick = Coverage::values,
     .quick_ignores = "type"},
    [](const Capabilities& device, Cases& cases) { add_callback_arguments(device, cases, Dialect::maintenance1); }};

}  // namespace
}  // namespace coopcheck::maintenance1_extras
