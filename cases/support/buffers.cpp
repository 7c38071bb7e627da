#include "cases/support/buffers.hpp"

#include "framework/model/device/noise.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

void grow_canvas(Buffer& buffer, size_t size) {
  const size_t old_size = buffer.bytes.size();
  if (size <= old_size) return;
  buffer.bytes.resize(size);
  fill_with_noise(std::span(buffer.bytes).subspan(old_size), canvas_noise(buffer.name, old_size));
}

// All ones is a NaN in every float format.
constexpr uint8_t nan_byte = 0xff;

void grow_poisoned(Buffer& buffer, Component type, size_t size) {
  if (!is_float(type)) {
    grow_canvas(buffer, size);
  } else if (size > buffer.bytes.size()) {
    buffer.bytes.resize(size, nan_byte);
  }
}

}  // namespace

Buffer poisoned(std::string name, Component type, size_t size) {
  Buffer buffer{.name = std::move(name)};
  grow_poisoned(buffer, type, size);
  return buffer;
}

Buffer canvas(std::string name, size_t size) {
  Buffer buffer{.name = std::move(name)};
  grow_canvas(buffer, size);
  return buffer;
}

void put(Buffer& buffer, const Matrix& matrix, const Addresses& addresses) {
  grow_poisoned(buffer, matrix.type, end_of(matrix.type, addresses));
  const uint32_t size = bytes_of(matrix.type);
  for (size_t i = 0; i < addresses.values.size(); ++i) {
    if (addresses.values[i] != nowhere) write_bits(buffer.bytes, addresses.values[i], size, matrix.bits.values.at(i));
  }
}

void expect(Buffer& buffer, std::string label, Expected expected, Addresses addresses) {
  const Component type = expected.ideal.type;
  const uint64_t ones = bit_mask(type);
  const auto wrong = [&](uint64_t bits) { return is_float(type) ? ones : bits ^ (ones / 3); };
  grow_canvas(buffer, end_of(type, addresses));
  put(buffer, {type, map_grid(expected.ideal.bits, wrong)}, addresses);
  buffer.checks.push_back({std::move(label), std::move(addresses), std::move(expected)});
}

Buffer input(std::string name, const Matrix& matrix, const Addresses& addresses, size_t size) {
  Buffer buffer = poisoned(std::move(name), matrix.type, size);
  put(buffer, matrix, addresses);
  return buffer;
}

Buffer output(std::string name, Expected expected, Addresses addresses, size_t size) {
  Buffer buffer = canvas(name, size);
  expect(buffer, std::move(name), std::move(expected), std::move(addresses));
  return buffer;
}

Buffer plain_input(std::string name, const MatrixType& type, const std::vector<Matrix>& tiles) {
  Buffer buffer{.name = std::move(name)};
  for (uint32_t i = 0; i < tiles.size(); ++i) put(buffer, tiles[i], addresses_of(type, plain_placement(type, i)));
  return buffer;
}

Buffer plain_output(std::string name, const MatrixType& type, std::vector<Expected> tiles) {
  Buffer buffer{.name = std::move(name)};
  for (uint32_t i = 0; i < tiles.size(); ++i) {
    std::string label = tiles.size() == 1 ? buffer.name : buffer.name + std::to_string(i);
    expect(buffer, std::move(label), std::move(tiles[i]), addresses_of(type, plain_placement(type, i)));
  }
  return buffer;
}

Bytes words(const std::vector<uint64_t>& values) {
  Bytes bytes(4 * values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] > UINT32_MAX) throw SuiteError("the case passes a value that does not fit in 32 bits");
    write_bits(bytes, 4 * i, 4, values[i]);
  }
  return bytes;
}

Buffer uniform_buffer(std::string name, const std::vector<uint64_t>& values) {
  Buffer buffer{.name = std::move(name), .bytes = words(values)};
  grow_canvas(buffer, round_up(buffer.bytes.size(), 16));
  return buffer;
}

}  // namespace coopcheck
