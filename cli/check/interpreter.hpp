#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/device/capabilities.hpp"
#include "reference/driver/engine/engine.hpp"

namespace coopcheck {

using Contents = std::vector<Bytes>;  // Of each buffer after a dispatch, or empty if it is unchanged.
using Fingerprint = std::map<Entry, driver::Summation>;

// Where a buffer lay in an application. Those in one memory may overlap. Memory 0 is none.
struct Location {
  uint64_t memory = 0;
  uint64_t at = 0;
};

// One of the ways in which a correct driver may run a shader.
struct Way {
  std::vector<std::string_view> variations;
  uint32_t subgroup_size = 0;  // 0 is the device's usual one.
  bool watches_buffers = false;
  driver::Tracking tracking = driver::Tracking::none;
  // Most devices keep subnormal f16, and quantized weights have such scales. Bounds that allow for both tell nothing.
  bool keeps_halves = false;

  [[nodiscard]] std::string in_words() const;
};

// A scalar that a shader leaves in a buffer. Unless it is open or exact, any value from `low` to `high` is right.
struct Element {
  size_t offset;
  uint64_t bits;
  double low;
  double high;
  Component type;
  driver::Open open;
  bool is_exact;
};
using Elements = std::vector<std::vector<Element>>;  // Of each buffer, by offset.

struct Interpreted {
  std::optional<driver::Diagnosis> diagnosis;
  bool lacks_feature = false;  // The diagnosis would go if the device had more features.
  bool was_stopped = false;
  std::map<std::string, std::string> allowed;  // The rules that it broke and may break, each with its first message.
  Contents contents;
  Elements elements;  // Only if the way tracks bounds.
  driver::Observations observed;

  [[nodiscard]] bool has_ended() const { return !diagnosis && !was_stopped; }
};

// Runs a bundle on the reference driver's interpreter, in this process, as `device` would. Both must outlive it.
class Interpreter {
 public:
  Interpreter(const Bundle& bundle, const Capabilities& device, Fingerprint fingerprint, double timeout_seconds,
              std::vector<Location> locations = {});

  // The first run. If the dispatch is too large, it chooses a sample of the workgroups, which all runs then take.
  Interpreted start(const Way& way, uint64_t most_work, uint32_t least_sample);
  void take_only(std::vector<std::array<uint32_t, 3>> workgroups) { sample_ = std::move(workgroups); }
  // From any thread. A run that does far more work than the first one is stopped.
  [[nodiscard]] Interpreted run(const Way& way) const;

  [[nodiscard]] Interpreted run_to_end(const Way& way) const;

  // Empty if all workgroups run.
  [[nodiscard]] const std::vector<std::array<uint32_t, 3>>& sample() const { return sample_; }
  [[nodiscard]] uint64_t workgroups() const;
  [[nodiscard]] bool has_compiled() const { return has_compiled_; }
  [[nodiscard]] bool has_buffer_atomics() const { return has_buffer_atomics_; }

 private:
  using Stop = std::function<bool(const driver::Observations&)>;

  [[nodiscard]] std::shared_ptr<const driver::Program> compiled(const Way& way, FeatureSet features,
                                                                Interpreted& run) const;
  [[nodiscard]] Interpreted run(const Way& way, const Stop& stop) const;

  const Bundle* bundle_;
  const Capabilities* device_;
  Fingerprint fingerprint_;
  double timeout_seconds_;
  std::vector<Location> locations_;
  std::vector<std::array<uint32_t, 3>> sample_;
  uint64_t first_work_ = 0;
  bool has_compiled_ = false;
  bool has_buffer_atomics_ = false;
};

}  // namespace coopcheck
