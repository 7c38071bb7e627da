#include "cases/support/routing.hpp"

namespace coopcheck {
namespace {

const Family values{"khr.values",
                    {.rule = "GL_KHR_cooperative_matrix: a matrix is a value, in variables, aggregates and functions",
                     .quick = Coverage::values},
                    [](const Capabilities& device, Cases& cases) {
                      add_samples(cases, value_samples(device, advertised_subjects(device, 3)));
                    }};

const Family instructions{
    "khr.instructions",
    {.rule = "SPV_KHR_cooperative_matrix: a matrix is a composite, in Function and Private storage",
     .quick = Coverage::values},
    [](const Capabilities& device, Cases& cases) {
      add_samples(cases, instruction_samples(device, advertised_subjects(device, 3)));
    }};

const Family access{
    "khr.access",
    {.rule = "SPV_KHR_cooperative_matrix: the Pointer, MemoryLayout and Memory Operand of a load or store",
     .quick = Coverage::values},
    [](const Capabilities& device, Cases& cases) {
      add_samples(cases, access_samples(device, advertised_subjects(device, 4)));
    }};

}  // namespace
}  // namespace coopcheck
