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

// The SPIR-V interpreter of the reference driver. It knows no Vulkan types. Every function is re-entrant.
namespace coopcheck::driver {

// The application broke a rule, or used something that the interpreter lacks. what() is "rule: message".
struct Diagnosis : std::runtime_error {
  Diagnosis(std::string broken_rule, std::string text)
      : std::runtime_error(broken_rule + ": " + text), rule(std::move(broken_rule)), message(std::move(text)) {}
  std::string rule;     // A VUID where there is one, else a name such as "coopcheck-undefined-value".
  std::string message;  // Names the instruction.
};

// A planted fault refuses a valid pipeline: creation fails, and nothing is diagnosed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A planted fault loses the device, and nothing is diagnosed.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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

struct Bindings {
  std::vector<BufferBinding> buffers;
  std::span<const std::byte> push_constants;
  // A device address is a host pointer. This returns the whole addressable buffer that holds one, or an empty span.
  std::function<std::span<std::byte>(uint64_t address)> buffer_at;
  Robustness robustness = Robustness::none;
  std::array<uint32_t, 3> base_group{};  // As in vkCmdDispatchBase.
  uint64_t* nanoseconds = nullptr;       // If it is set, a dispatch adds its simulated time.
  // If it is set, it hears of each scalar that is stored to memory.
  std::function<void(const std::byte* to, Component type)> on_store;
  // A mutable program asks this each time that one of its mutable sites runs. See mutants.hpp.
  std::function<bool(size_t site)> goes_wrong;
};

// Runs a dispatch on the calling thread. Throws Diagnosis or DeviceLost. Alignment is judged on host addresses, so
// the base of every allocation must be aligned as a device's is. A faulty driver must not blame the application for
// what a planted fault did, so then the dispatch is abandoned, and the diagnosis is returned.
std::optional<Diagnosis> execute(const Program& program, const Bindings& bindings,
                                 std::array<uint32_t, 3> group_counts);

}  // namespace coopcheck::driver
