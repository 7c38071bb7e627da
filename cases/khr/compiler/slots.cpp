#include "cases/khr/compiler/slots.hpp"

#include <numeric>

#include "cases/support/family.hpp"

namespace coopcheck {

size_t Slots::line() const {
  return round_up(
      std::max(line_bytes(type, Layout::row_major), line_bytes(type, Layout::column_major)),
      std::lcm(required_alignment(type, Layout::row_major), required_alignment(type, Layout::column_major)));
}

Addresses Slots::at(uint32_t slot, uint32_t stride, Layout layout, uint32_t offset) const {
  return addresses_of(type, {layout, (slot * size()) + (offset * line()), stride * line()});
}

void Slots::define(Pipeline& pipeline) const {
  pipeline.define("LINE", static_cast<uint32_t>(line() / bytes_of(type.component)))
      .define("SLOT", static_cast<uint32_t>(size() / bytes_of(type.component)));
}

Buffer Slots::source(uint32_t count, bool small, Random& random) const {
  const Component component = type.component;
  const auto elements = static_cast<uint32_t>(size() / bytes_of(component));
  const Matrix values =
      small ? encode(component, tabulate(count, elements, [&](uint32_t, uint32_t) { return 1.0 + random.below(8); }))
            : distinct_values(component, count, elements, random);
  return input("in", values, packed_addresses(component, count, elements));
}

Matrix Slots::read(const Buffer& buffer, const Addresses& addresses) const {
  return {type.component,
          map_grid(addresses, [&](size_t at) { return read_bits(buffer.bytes, at, bytes_of(type.component)); })};
}

}  // namespace coopcheck
