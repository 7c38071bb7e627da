#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "framework/model/device/work.hpp"

// Each direction is a line that names the protocol, and then messages. A message follows a header with its size, its
// checksum and a checksum of the header and of its place in the stream. So damage shows at once, and nobody waits for
// bytes that a damaged size promised.
namespace coopcheck::protocol {

inline constexpr uint32_t max_message_bytes = 320U << 20U;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class StreamWriter {
 public:
  // The bytes to send for the next message. Throws Malformed if it is too large.
  Bytes wrap(std::span<const uint8_t> message);

 private:
  uint64_t count_ = 0;
};

class StreamReader {
 public:
  void feed(std::span<const uint8_t> bytes);
  // The next message if it is whole, until the next feed. Throws Malformed.
  std::optional<std::span<const uint8_t>> next();
  [[nodiscard]] bool greeted() const { return greeted_; }
  [[nodiscard]] bool inside_message() const { return start_ < bytes_.size(); }

 private:
  bool take_greeting();

  Bytes bytes_;
  size_t start_ = 0;
  uint64_t count_ = 0;
  bool greeted_ = false;
};

}  // namespace coopcheck::protocol
