// libFuzzer's entry to the reference driver's decoder. An input is a SPIR-V module.

#include <cstring>
#include <random>

#include "framework/files/capability_file.hpp"
#include "reference/driver/engine/engine.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// Few changes of bytes leave a module in one piece, so most changes here are of an id, a literal or an opcode.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (size < 4 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const auto some_word = [&] { return data + 4 * (random() % (size / 4)); };
  uint8_t* const low_half = some_word();
  if (random() % 2 == 0) {
    std::memmove(low_half, some_word(), 2);
  } else {
    low_half[0] = static_cast<uint8_t>(random() % 2 == 0 ? random() : low_half[0] + random() % 5 - 2);
  }
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coopcheck;
  static const Capabilities device = read_capability_file(COOPCHECK_FUZZ_PROFILE).advertised;
  std::vector<uint32_t> words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), data, 4 * words.size());
  try {
    driver::compile(device, device.features, {}, words, "main", {}, {.require_full_subgroups = true});
  } catch (const driver::Diagnosis&) {  // NOLINT(bugprone-empty-catch): a diagnosis is a right answer.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
