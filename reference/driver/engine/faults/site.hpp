#pragma once

#include <functional>
#include <span>

#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/matrix.hpp"

namespace coopcheck::driver {

// A SPIR-V instruction that has just been decoded: what a fault may ask about it, and do to it.
struct Site {
  Decoder& decoder;
  const Source& source;
  uint32_t first;  // Of the instructions that it became.

  [[nodiscard]] std::span<Instruction> code() const { return std::span(decoder.program.code).subspan(first); }
};

}  // namespace coopcheck::driver
