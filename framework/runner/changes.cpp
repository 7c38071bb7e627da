#include "framework/runner/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace coopcheck {
namespace {

uint32_t word_size_at(const Bytes& frame, size_t offset) {
  return static_cast<uint32_t>(std::min<size_t>(8, frame.size() - offset));
}

}  // namespace

// For each word that differs: its frame, its offset and its bits, in hex.
std::string changes_between(const std::vector<Bytes>& before, const std::vector<Bytes>& after) {
  std::string changes;
  for (size_t frame = 0; frame < after.size(); ++frame) {
    if (before[frame] == after[frame]) continue;
    for (size_t offset = 0; offset < after[frame].size(); offset += 8) {
      const uint32_t size = word_size_at(after[frame], offset);
      const uint64_t bits = read_bits(after[frame], offset, size);
      if (bits == read_bits(before[frame], offset, size)) continue;
      fmt::format_to(std::back_inserter(changes), "{:x} {:x} {:x} ", frame, offset, bits);
    }
  }
  return changes;
}

void apply_changes(const std::string& changes, std::vector<Bytes>& frames) {
  std::istringstream numbers(changes);
  size_t frame = 0;
  size_t offset = 0;
  for (uint64_t bits = 0; numbers >> std::hex >> frame >> offset >> bits;) {
    write_bits(frames.at(frame), offset, word_size_at(frames.at(frame), offset), bits);
  }
}

}  // namespace coopcheck
