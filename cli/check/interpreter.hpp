#pragma once

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/device/capabilities.hpp"
#include "reference/driver/engine/engine.hpp"

namespace coopcheck {

using Contents = std::vector<Bytes>;  // Of each buffer, after a dispatch.
using Fingerprint = std::map<Entry, driver::Summation>;

// One of the ways in which a correct driver may run a shader.
struct Way {
  std::vector<std::string_view> variations;
  uint32_t subgroup_size = 0;  // 0 is the device's usual one.
  bool watches_buffers = false;
  driver::Tracking tracking = driver::Tracking::none;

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
  Interpreter(const Bundle& bundle, const Capabilities& device, Fingerprint fingerprint, double timeout_seconds);

  // The first run. If the dispatch is too large, it chooses a sample of the workgroups, which all runs then take.
  Interpreted start(const Way& way, uint64_t most_work);
  // From any thread. A run that does far more work than the first one is stopped.
  [[nodiscard]] Interpreted run(const Way& way) const;

  [[nodiscard]] size_t sample_size() const { return sample_.size(); }  // 0 if all workgroups run.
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
  std::vector<std::array<uint32_t, 3>> sample_;
  uint64_t first_work_ = 0;
  bool has_compiled_ = false;
  bool has_buffer_atomics_ = false;
};

}  // namespace coopcheck
