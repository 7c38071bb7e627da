#include "reference/driver/engine/number.hpp"

namespace coopcheck::driver {

// The common formats have a case of their own, in which the format is a constant.
double to_double(Component type, Cell cell, bool flush) {
  switch (type) {
    case Component::f64: return std::bit_cast<double>(cell);
    case Component::f32: return decode_float(format_of(Component::f32), cell, flush);
    case Component::f16: return decode_float(format_of(Component::f16), cell, flush);
    default: return decode_float(format_of(type), cell, flush);
  }
}

Cell from_double(Component type, double value, FloatMode mode) {
  switch (type) {
    case Component::f64: return std::bit_cast<Cell>(value);
    case Component::f32: return encode_float(format_of(Component::f32), value, mode);
    case Component::f16: return encode_float(format_of(Component::f16), value, mode);
    default: return encode_float(format_of(type), value, mode);
  }
}

}  // namespace coopcheck::driver
