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

}  // namespace

uint64_t read_bits(std::span<const uint8_t> bytes, size_t offset, uint32_t size) {
  require_inside(bytes.size(), offset, size);
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], size);
  return bits;
}

void write_bits(std::span<uint8_t> bytes, size_t offset, uint32_t size, uint64_t bits) {
  require_inside(bytes.size(), offset, size);
  std::memcpy(&bytes[offset], &bits, size);
}

}  // namespace coopcheck
