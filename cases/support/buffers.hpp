#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include "cases/support/placement.hpp"

// Builds the buffers of a dispatch, so that no byte holds a value that a wrong access could get away with.
namespace coopcheck {

// For inputs: NaN if `type` is a float, else as `canvas`.
Buffer poisoned(std::string name, Component type, size_t size);
// For outputs: bytes that depend on the name and position, and that are finite and normal in every float format, so
// that a shader may copy them as floats.
Buffer canvas(std::string name, size_t size);

// Both grow the buffer as far as they need, with the filling of `poisoned` and of `canvas`.
void put(Buffer& buffer, const Matrix& matrix, const Addresses& addresses);
// Also writes a value that would fail at each address, so that every unwritten element shows.
void expect(Buffer& buffer, std::string label, Expected expected, Addresses addresses);

// A buffer that ends with the matrix's last byte, unless `size` is larger.
Buffer input(std::string name, const Matrix& matrix, const Addresses& addresses, size_t size = 0);
Buffer output(std::string name, Expected expected, Addresses addresses, size_t size = 0);

// Matrices of `type`, one after another in the plain form.
Buffer plain_input(std::string name, const MatrixType& type, const std::vector<Matrix>& tiles);
Buffer plain_output(std::string name, const MatrixType& type, std::vector<Expected> tiles);

// The bytes of a block of 32-bit members: push constants, or a uniform buffer.
Bytes words(const std::vector<uint64_t>& values);
Buffer uniform_buffer(std::string name, const std::vector<uint64_t>& values);

// Moves its arguments, which a braced list would copy.
template <class... Each>
std::vector<Buffer> buffers(Each... each) {
  std::vector<Buffer> list;
  (list.push_back(std::move(each)), ...);
  return list;
}

}  // namespace coopcheck
