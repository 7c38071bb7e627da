#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/model/device/capabilities.hpp"
#include "reference/driver/engine/behaviour.hpp"
#include "reference/driver/engine/doubt.hpp"
#include "reference/driver/engine/style.hpp"

// The SPIR-V interpreter of the reference driver. It knows no Vulkan types. Every function is re-entrant.
namespace coopcheck::driver {

// The application broke a rule, or used something that the interpreter lacks. what() is "rule: message".
struct Diagnosis : std::runtime_error {
  Diagnosis(std::string broken_rule, std::string text, uint32_t at_word = 0)
      : std::runtime_error(broken_rule + ": " + text),
        rule(std::move(broken_rule)),
        message(std::move(text)),
        word(at_word) {}
  std::string rule;     // A VUID where there is one, else a name such as "coopcheck-undefined-value".
  std::string message;  // Names the instruction.
  uint32_t word;        // Where that is in the module, or 0.
};

// A planted fault refuses a valid pipeline: creation fails, and nothing is diagnosed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A planted fault loses the device, and nothing is diagnosed.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Bindings::wants_to_stop has ended a dispatch.
struct Stopped : std::exception {};

enum class Robustness : uint8_t { none, buffer_access, buffer_access2 };

struct StageOptions {
  uint32_t required_subgroup_size = 0;  // 0 requires none.
  bool allow_varying_subgroup_size = false;
  bool require_full_subgroups = false;
  bool deserialized = false;  // It came from a serialized pipeline cache or a shader binary.
  bool shader_object = false;
  bool later_queue_family = false;  // Its device has a queue of another family than the first.
};

// The bytes of each specialization constant, by its id.
using Specialization = std::map<uint32_t, std::vector<std::byte>>;

// A decoded module. It is immutable, and keeps no reference to the arguments of compile().
struct Program;

// Throws Diagnosis or Refusal.
std::shared_ptr<const Program> compile(const Capabilities& profile, FeatureSet enabled, const Behaviour& behaviour,
                                       std::span<const uint32_t> spirv, std::string_view entry_point,
                                       const Specialization& specialization, const StageOptions& options);

// A line for each step of the interpreter.
std::vector<std::string> listing_of(const Program& program);

// Only such a program's workgroups can hear of each other without a race.
bool has_buffer_atomics(const Program& program);

// The faults that would strike a program that was compiled for a survey.
std::vector<std::string_view> surveyed_faults(const Program& program);

struct BufferBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t array_element = 0;
  std::span<std::byte> range;   // What the descriptor names; it has no data if the descriptor is null.
  std::span<std::byte> buffer;  // The whole buffer, which contains `range`.
  bool addressable = false;     // The buffer has the usage SHADER_DEVICE_ADDRESS.
};

// A scalar that a dispatch left in a buffer. If it is inexact, any value from `low` to `high` is right.
struct Stored {
  const std::byte* at;
  Component type;
  Open open = Open::no;
  bool is_exact = true;
  double low = 0;
  double high = 0;
};

struct Observations {
  uint64_t work = 0;        // It grows as the time and the memory of a dispatch do, and is the same on every machine.
  uint64_t workgroups = 0;  // Those that have ended.
  bool has_harmful_race = false;
  bool has_atomics = false;
  // These two need a program that tracks bounds.
  std::vector<Stored> stores;  // By address.
  Open lost_track = Open::no;  // Why a correct driver may store to other places too.
};

struct Bindings {
  std::vector<BufferBinding> buffers;
  std::span<const std::byte> push_constants;
  // A device address is a host pointer. This returns the whole addressable buffer that holds one, or an empty span.
  std::function<std::span<std::byte>(uint64_t address)> buffer_at;
  Robustness robustness = Robustness::none;
  std::array<uint32_t, 3> base_group{};  // As in vkCmdDispatchBase.
  uint64_t* nanoseconds = nullptr;       // If it is set, a dispatch adds its simulated time.
  // A mutable program asks this each time that one of its mutable sites runs. See mutants.hpp.
  std::function<bool(size_t site)> goes_wrong;
  std::span<const std::array<uint32_t, 3>> only_workgroups;  // If there are any, these run, in this order.
  Observations* observations = nullptr;
  std::function<bool(const Observations&)> wants_to_stop;  // It is asked now and then, and after each workgroup.
};

// The bits of a·b + c, as a device that sums like this gives them. The matrices are by rows.
std::vector<Cell> multiply_add(const Entry& entry, const Summation& summation,
                               std::array<std::vector<Cell>, 3> operands);

// Runs a dispatch on the calling thread. Throws Diagnosis, DeviceLost or Stopped. Alignment is judged on host
// addresses, so the base of every allocation must be aligned as a device's is. A faulty driver must not blame the
// application for what a planted fault did, so then the dispatch is abandoned, and the diagnosis is returned.
std::optional<Diagnosis> execute(const Program& program, const Bindings& bindings,
                                 std::array<uint32_t, 3> group_counts);

}  // namespace coopcheck::driver
