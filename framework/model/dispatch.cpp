#include "framework/model/dispatch.hpp"

#include <bit>
#include <cstring>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

static_assert(std::endian::native == std::endian::little, "buffers are copied to the device as they are");

void require_inside(size_t available, size_t offset, uint32_t size) {
  if (offset > available || size > available - offset) throw SuiteError("the case addresses a byte outside its buffer");
}

// With a constant size, each of these is one move and not a call.
void copy_element(void* to, const void* from, uint32_t size) {
  switch (size) {
    case 1: std::memcpy(to, from, 1); break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    default: std::memcpy(to, from, size);
  }
}

}  // namespace

uint64_t read_bits(std::span<const uint8_t> bytes, size_t offset, uint32_t size) {
  require_inside(bytes.size(), offset, size);
  uint64_t bits = 0;
  copy_element(&bits, &bytes[offset], size);
  return bits;
}

void write_bits(std::span<uint8_t> bytes, size_t offset, uint32_t size, uint64_t bits) {
  require_inside(bytes.size(), offset, size);
  copy_element(&bytes[offset], &bits, size);
}

}  // namespace coopcheck
