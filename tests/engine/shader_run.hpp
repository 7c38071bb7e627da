#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "reference/driver/engine/engine.hpp"

namespace coopcheck::driver {

using Words = std::vector<uint32_t>;

// It has every feature, subgroups of 16 (4 to 128 on request), and tiles of 16×16.
Capabilities test_device();

// A GLSL shader and all that it runs with. `data` is its one buffer, which it sees as `words`, `floats` and `halves`.
// The matrix types A, B and C hold f16, f16 and f32, and U and S are accumulators of u32 and s32.
struct ShaderRun {
  std::string body;  // Of main, in which `lane` is the local invocation index.
  std::string declarations;
  uint32_t width = 16;
  std::string fault;
  std::string variation;
  Capabilities device = test_device();
  FeatureSet disabled = opt_in_features;
  StageOptions options;
  uint32_t minor_version = 6;
  Robustness robustness = Robustness::none;
  uint32_t range_words = 0;  // 0 binds all of `data`.
  bool addressable = true;
  Specialization specialization;
  Words data;            // It grows to 1024 words, each new one being its own index.
  std::string assembly;  // If given, it replaces the GLSL.

  Hear keep_going;
  bool watches_buffers = false;

  [[nodiscard]] Words result() const;
  // "rule: instruction: message", or "" if nothing is diagnosed.
  [[nodiscard]] std::string diagnosis() const;
};

inline Words first(const Words& words, size_t count) {
  return {words.begin(), words.begin() + static_cast<ptrdiff_t>(count)};
}

}  // namespace coopcheck::driver
