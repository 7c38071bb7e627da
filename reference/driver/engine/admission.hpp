#pragma once

#include "reference/driver/engine/decoder.hpp"

// Whether the device, as it was created, allows what a module asks for.
namespace coopcheck::driver {

void check_capabilities(const Module& module, const Request& request);
// These two follow the declarations. The first chooses the subgroup size too.
Geometry choose_geometry(Decoder& decoder);
void check_declarations(Decoder& decoder);
// Integer components are signed if the instruction's flags say so.
void check_multiply(const Decoder& decoder, const Entry& multiply);

}  // namespace coopcheck::driver
