#pragma once

#include <unordered_map>

#include "reference/driver/engine/ordering.hpp"

namespace coopcheck::driver {

// Finds the accesses that Vulkan's memory model leaves unordered, and knows which bytes of shared memory are defined.
class RaceWatch {
 public:
  explicit RaceWatch(const Program& program);

  // `at` is an offset in shared memory, and an address in a buffer. Returns whether the bytes are defined.
  bool read(Memory memory, uint64_t at, uint32_t bytes, Agent agent);
  // `changes` is false if the bytes stay as they are. An atomic that also reads calls read() first.
  void write(Memory memory, uint64_t at, uint32_t bytes, Agent agent, bool defined, bool changes = true);

  Ordering order;
  uint64_t grains = 0;            // Of buffers, so far.
  bool has_harmful_race = false;  // One that was allowed, and that can change a value.

 private:
  struct Grain {
    Access write;
    Access update;  // Atomic writes.
    Access read;
    bool defined = false;
  };
  enum class Act : uint8_t { read, write };

  std::span<Grain> grains_at(Memory memory, uint64_t at, uint32_t bytes);
  [[nodiscard]] bool precedes(Memory memory, Access earlier, Act did, Agent agent, Act does);
  void merge(Memory memory, Access& record, Agent agent, Act act);
  void race(Memory memory, uint64_t at, Access earlier, Act did, Act does, bool harms);

  const Program* program_;
  std::vector<Grain> shared_;
  std::unordered_map<uint64_t, std::vector<Grain>> pages_;
  std::pair<uint64_t, Grain*> last_page_{};
};

}  // namespace coopcheck::driver
