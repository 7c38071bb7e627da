// The corners of NV2's matrix functions: other component types, and other arguments.
#include "cases/nv2/matrix_functions.hpp"

namespace coopcheck::nv2_extras {
namespace {

const Family reduce_integers{
    "nv2.reduce_integers",
    {.rule = "nv2.reduce.types",
     .needs = {Feature::cooperative_matrix, Feature::nv2_reductions},
     .quick = Coverage::values,
     .quick_ignores = "result",
     .joined = "data"},
    [](const Capabilities& device, Cases& cases) { add_integer_reductions(device, cases, Dialect::nv2); }};
const Family transpose_convert{
    "nv2.transpose_convert",
    {.rule = "nv2.transpose.type",
     .needs = {Feature::cooperative_matrix, Feature::nv2_conversions},
     .quick = Coverage::values,
     .quick_ignores = "multiple"},
    [](const Capabilities& device, Cases& cases) { add_converting_transposes(device, cases, Dialect::nv2); }};
const Family callback_arguments{
    "nv2.callback_arguments",
    {.rule = "nv2.per_element.argument_types",
     .needs = {Feature::cooperative_matrix, Feature::nv2_per_element_operations},
     .sample = 3,
     .quick = Coverage::values,
     .quick_ignores = "type"},
    [](const Capabilities& device, Cases& cases) { add_callback_arguments(device, cases, Dialect::nv2); }};

}  // namespace
}  // namespace coopcheck::nv2_extras
