// libFuzzer's entry to the reference driver's decoder. An input is a SPIR-V module.

#include <cstring>

#include "framework/files/capability_file.hpp"
#include "reference/driver/engine/engine.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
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
