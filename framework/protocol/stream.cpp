#include "framework/protocol/stream.hpp"

#include "framework/protocol/messages.hpp"

namespace coopcheck::protocol {
namespace {

constexpr std::string_view protocol_name = "coopcheck protocol ";

// Features travel as their rows' numbers, so the table is a part of the version.
std::string greeting() {
  std::string features;
  for (const FeatureInfo& info : all_features()) features += describe(info.feature);
  return std::string(protocol_name) + std::to_string(version) + "." + std::to_string(stable_hash(features) % 100000);
}

struct Header {
  uint32_t size;
  uint32_t checksum;
  uint32_t own_checksum;
};

uint32_t checksum_of(std::span<const uint8_t> bytes) {
  uint64_t sum = 0;
  const auto add = [&](size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), count);
    sum = (sum ^ (sum >> 32U) ^ word) * 0x9e3779b97f4a7c15;
    bytes = bytes.subspan(count);
  };
  while (bytes.size() >= 8) add(8);
  if (!bytes.empty()) add(bytes.size());
  return static_cast<uint32_t>(Random(sum).bits());
}

uint32_t checksum_of(const Header& header, uint64_t place) {
  return static_cast<uint32_t>(
      Random(((uint64_t{header.size} << 32U) | header.checksum) ^ Random(place).bits()).bits());
}

void require_within_limit(size_t size) {
  if (size <= max_message_bytes) return;
  throw Malformed("a message is larger than the limit of " + std::to_string(max_message_bytes >> 20U) + " MiB");
}

}  // namespace

Bytes StreamWriter::wrap(std::span<const uint8_t> message) {
  require_within_limit(message.size());
  const std::string line = count_ == 0 ? greeting() + '\n' : "";
  Header header{static_cast<uint32_t>(message.size()), checksum_of(message), 0};
  header.own_checksum = checksum_of(header, count_++);
  Bytes bytes(line.size() + sizeof header + message.size());
  std::ranges::copy(line, bytes.begin());
  std::memcpy(&bytes[line.size()], &header, sizeof header);
  std::ranges::copy(message, std::span(bytes).last(message.size()).begin());
  return bytes;
}

void StreamReader::feed(std::span<const uint8_t> bytes) {
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(start_));
  start_ = 0;
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

bool StreamReader::take_greeting() {
  constexpr size_t longest = 80;
  const std::string_view text(reinterpret_cast<const char*>(bytes_.data()), std::min(bytes_.size(), longest));
  const std::string line(text.substr(0, text.find('\n')));
  const bool is_whole = line.size() < text.size() || text.size() == longest;
  if (!line.starts_with(is_whole ? protocol_name : protocol_name.substr(0, line.size()))) {
    throw Malformed("something printed \"" + line + "\" before the protocol began");
  }
  if (!is_whole) return false;
  if (line != greeting()) throw Malformed("the other end speaks \"" + line + "\", not \"" + greeting() + "\"");
  start_ = line.size() + 1;
  return true;
}

std::optional<std::span<const uint8_t>> StreamReader::next() {
  greeted_ = greeted_ || take_greeting();
  Header header{};
  const auto rest = std::span<const uint8_t>(bytes_).subspan(start_);
  if (!greeted_ || rest.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, rest.data(), sizeof header);
  require_within_limit(header.size);
  if (header.own_checksum != checksum_of(header, count_)) throw Malformed("a message's header is garbled");
  if (rest.size() - sizeof header < header.size) return std::nullopt;
  const auto message = rest.subspan(sizeof header, header.size);
  if (header.checksum != checksum_of(message)) throw Malformed("a message is garbled");
  start_ += sizeof header + header.size;
  ++count_;
  return message;
}

}  // namespace coopcheck::protocol
