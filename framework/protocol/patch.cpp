#include "framework/protocol/patch.hpp"

#include "framework/protocol/stream.hpp"

namespace coopcheck::protocol {
namespace {

// A run costs as much as this to describe, so a shorter gap is not worth leaving.
constexpr size_t word_bytes = 8;

// The other fill is the canvas of outputs. A wrong guess only makes the patch longer.
bool is_mostly_ones(std::span<const uint8_t> bytes) {
  constexpr size_t samples = 31;
  size_t ones = 0;
  for (size_t i = 0; i < samples && !bytes.empty(); ++i) ones += bytes[bytes.size() * i / samples] == UINT8_MAX ? 1 : 0;
  return 2 * ones > samples;
}

}  // namespace

Patch patch_between(std::span<const uint8_t> before, std::span<const uint8_t> after) {
  const size_t size = after.size();
  const auto differs = [&](size_t at) {
    return at + word_bytes <= size ? std::memcmp(&before[at], &after[at], word_bytes) != 0
                                   : std::memcmp(&before[at], &after[at], size - at) != 0;
  };
  Patch patch;
  for (size_t start = 0; start < size; start += word_bytes) {
    if (!differs(start)) continue;
    size_t end = start + word_bytes;
    while (end < size && differs(end)) end += word_bytes;
    const auto run = after.subspan(start, std::min(end, size) - start);
    patch.runs.insert(patch.runs.end(), {static_cast<uint32_t>(start), static_cast<uint32_t>(run.size())});
    patch.bytes.insert(patch.bytes.end(), run.begin(), run.end());
    start = end;
  }
  return patch;
}

void apply_patch(const Patch& patch, std::span<uint8_t> bytes) {
  std::span<const uint8_t> rest = patch.bytes;
  for (size_t i = 0; i + 1 < patch.runs.size(); i += 2) {
    const uint64_t offset = patch.runs[i];
    const uint32_t size = patch.runs[i + 1];
    if (size > rest.size() || offset + size > bytes.size()) throw Malformed("a message changes bytes outside a buffer");
    std::ranges::copy(rest.first(size), bytes.subspan(offset).begin());
    rest = rest.subspan(size);
  }
  if (!rest.empty() || patch.runs.size() % 2 != 0) throw Malformed("a message has bytes that belong to no buffer");
}

BufferImage image_of(std::string_view name, std::span<const uint8_t> range, uint32_t descriptor_offset) {
  const Noise fill = is_mostly_ones(range) ? Noise{.set_bits = UINT64_MAX} : canvas_noise(name, 0);
  Bytes filled(range.size());
  fill_with_noise(filled, fill);
  return {descriptor_offset, static_cast<uint32_t>(range.size()), guard_noise(name), fill,
          patch_between(filled, range)};
}

Bytes frame_of(const BufferImage& image) {
  Bytes range(image.size);
  fill_with_noise(range, image.fill);
  apply_patch(image.content, range);
  return framed(range, image.descriptor_offset, image.guards);
}

}  // namespace coopcheck::protocol
