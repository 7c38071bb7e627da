#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/model/device/work.hpp"
#include "framework/model/expected.hpp"
#include "framework/model/result.hpp"

namespace coopcheck {

// Little-endian, `size` bytes at `offset`. Both throw SuiteError beyond the end.
uint64_t read_bits(std::span<const uint8_t> bytes, size_t offset, uint32_t size);
void write_bits(std::span<uint8_t> bytes, size_t offset, uint32_t size, uint64_t bits);

// The byte offset of each element of a matrix, from the start of a descriptor's range.
using Addresses = Grid<size_t>;
// The address of an element that a store drops.
inline constexpr size_t nowhere = SIZE_MAX;

// A matrix that the shader must leave in a buffer.
struct Check {
  std::string label;
  Addresses addresses;
  Expected expected;
};

// What may change although no check covers it.
enum class Exempt : uint8_t {
  nothing,
  range,  // Dispatch::inspect judges the descriptor's range.
  frame,  // A level-1 robust store may land anywhere in the memory bound to the buffer, which the driver may round up.
};

struct Buffer {
  std::string name;
  // The descriptor's range before the dispatch. Every byte that no check covers must come back unchanged.
  Bytes bytes;
  std::vector<Check> checks;
  // Where the range starts in its VkBuffer. A multiple of minStorageBufferOffsetAlignment.
  uint32_t descriptor_offset = 0;
  Exempt exempt = Exempt::nothing;

  [[nodiscard]] size_t range_in_frame() const { return guard_bytes + descriptor_offset; }
};

// Asks for a dispatch's rate. Its first two push constants both count the turns of a loop that does not change the
// result, and the agent sets them so that the dispatch lasts long enough.
struct Timing {
  std::string key;  // Of the measurement.
  std::string unit;
  uint64_t operations_a_turn = 0;
};

// One dispatch and what must come of it. Buffer i is binding i of set 0, as a storage or a uniform buffer, whichever
// the shader declares; it need not declare one that it reaches by address.
struct Dispatch {
  std::vector<Buffer> buffers;
  Bytes push_constants;  // At most 256.
  std::vector<AddressPatch> addresses;
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  // Buffer 0's range and address start this much before its bytes, with memory that is neither filled nor judged.
  uint32_t lead_mebibytes = 0;
  // For results that depend on the driver's own choices: it gets each buffer's bytes, once all checks have passed.
  std::function<Verdict(std::span<const Bytes>)> inspect;
  bool only_observes = false;    // It is no test, and so need not be able to fail.
  std::optional<Timing> timing;  // A bundle does not keep it.
};

}  // namespace coopcheck
