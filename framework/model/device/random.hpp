#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace coopcheck {

// 64-bit FNV-1a.
constexpr uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

// SplitMix64. The standard distributions differ between libraries, and a case's data must be the same everywhere.
// For the same reason, never draw twice in one expression or argument list: the order would be the compiler's.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  Random(std::string_view name, uint64_t seed) : state_(stable_hash(name) ^ Random(seed).bits()) {}

  // As a seed, it gives the draws that are still to come.
  [[nodiscard]] uint64_t state() const { return state_; }

  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
    return z ^ (z >> 31U);
  }
  // In [0, count).
  uint32_t below(uint64_t count) { return static_cast<uint32_t>(bits() % count); }
  // In [low, high].
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(bits() % (static_cast<uint64_t>(high - low) + 1));
  }
  // In [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  bool coin() { return (bits() & 1U) != 0; }
  // `magnitude` or its negative.
  double either_sign(double magnitude) { return coin() ? magnitude : -magnitude; }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace coopcheck
