#pragma once

#include <array>
#include <variant>

#include "framework/model/device/entry_query.hpp"
#include "framework/protocol/patch.hpp"

// All that the host and an agent say to each other. A message travels as its members, in the order in which they stand
// here, so any change to these structures, or to those that they hold, needs a new version.
namespace coopcheck::protocol {

inline constexpr uint32_t version = 7;

// An agent that a driver brings down prints this on standard error, since a launch command may hide how it ended.
inline constexpr std::string_view last_words = "coopcheck-agent: ended by ";
// After those, a line for each frame of the crashed thread, from the innermost.
inline constexpr std::string_view frame_words = "coopcheck-agent: at ";

// The agent serves the requests for each of its threads in order, and answers every one once. Open, Describe and
// Quit go on the control thread. Each other thread has one pipeline at a time.
inline constexpr uint32_t control_thread = 0;
inline constexpr uint32_t last_thread = 1024;

// Creates the instance. Answered with Devices.
struct Open {
  std::vector<std::string> environment;  // NAME=VALUE.
  std::vector<std::string> selection;    // The same, but only while the instance is created.
  bool validate = false;
};

// Chooses the device for the other threads. Answered with Description.
struct Describe {
  uint32_t device = 0;
};

struct Binding {
  uint32_t number = 0;
  bool is_uniform = false;
};

struct Constant {
  uint32_t id = 0;
  uint32_t value = 0;
};

struct CreatePipeline {
  FeatureSet features;  // Of the logical device.
  std::vector<uint32_t> spirv;
  std::vector<Binding> bindings;
  std::vector<Constant> specialization;
  uint32_t required_subgroup_size = 0;
  bool allow_varying_subgroup_size = false;
  bool require_full_subgroups = false;
  Route route{};
  uint32_t compute_queue = 0;
  uint32_t pushed_bytes = push_constant_bytes;
  bool describes_code = false;  // Then it is answered with CompiledCode, and the thread keeps no pipeline.
};

// Answered with Changes.
struct RunDispatch {
  std::vector<BufferImage> buffers;
  Bytes push_constants;
  std::vector<AddressPatch> addresses;
  std::array<uint32_t, 3> workgroups{};
  uint32_t lead_mebibytes = 0;
  bool is_timed = false;
};

struct DestroyPipeline {};

// Destroys everything in good order. An agent whose input ends without this exits at once.
struct Quit {};

struct Request {
  uint32_t thread = 0;
  std::variant<Open, Describe, EntryQuery, CreatePipeline, RunDispatch, DestroyPipeline, Quit> body;
};

enum class Stage : uint8_t { starting, querying, creating_pipeline, dispatching, destroying_pipeline, shutting_down };

// The thread's oldest unanswered request is about to call the driver.
struct Entering {
  Stage stage{};
};

// Sent first, and then several times a second, so that a hung driver can be told from a dead link.
struct Alive {
  uint32_t cores = 0;
  uint64_t memory_bytes = 0;  // Of the machine.
  uint64_t peak_bytes = 0;    // Of the agent.
  uint64_t cpu_microseconds = 0;
};

// Sent with each sign of life, for each thread that is in the driver. The time is the agent's, so no link adds to it.
struct Busy {
  Stage stage{};
  double seconds = 0;
};

// The agent cannot read its input, and no driver is to blame.
struct Fatal {
  std::string message;
};

enum class Problem : uint8_t {
  none,
  invalid,  // The request makes no sense.
  unable,   // The device lacks timestamps, or the room for a dispatch's lead, which others may be using.
  refused,  // The driver created no pipeline. The thread goes on.
  // After any of these, the thread answers no more.
  failed,
  out_of_memory,
  device_lost,
  cannot_serve,  // No driver is to blame: there is no loader, say.
};

// What the loader, a layer or the driver said through VK_EXT_debug_utils.
struct Remark {
  bool is_misuse = false;  // The application broke a rule.
  std::string id;
  std::string text;
};

// The machine survives so many resets of its GPU within so many seconds. A count of 0 is no limit.
struct ResetLimit {
  uint32_t count = 0;
  uint32_t seconds = 0;
};

struct Devices {
  std::vector<Identity> identities;
  uint32_t layer_version = 0;          // The Vulkan version of the validation layer, if it is on.
  std::vector<std::string> libraries;  // The files of the drivers that the loader has taken.
  ResetLimit reset_limit;
};

struct Description {
  Capabilities capabilities;
  std::vector<std::string> failures;  // Of the queries, whose entries are then missing.
};

struct Timings {
  uint32_t turns = 0;
  std::vector<double> seconds;  // By the device's clock.
  // By the agent's clock: the shortest sample, less a submission with no dispatch, and the longest.
  double least_seconds = 0;
  double most_seconds = 0;
};

struct Changes {
  std::vector<Patch> frames;
  Timings timings;
  std::vector<std::vector<Patch>> timed_frames;  // What timed dispatches left, where that was something else.
};

// What VK_KHR_pipeline_executable_properties says, for people. Both are empty if the driver lacks it.
struct CompiledCode {
  std::string statistics;
  std::string disassembly;
};

struct Answer {
  Problem problem{};
  std::string message;
  std::vector<Remark> remarks;
  std::variant<std::monostate, Devices, Description, RawEntries, Changes, CompiledCode> content;
};

struct Reply {
  uint32_t thread = 0;
  std::variant<Entering, Alive, Fatal, Answer, Busy> body;
};

Bytes encode(const Request& request);
Bytes encode(const Reply& reply);
// Both throw Malformed.
Request decode_request(std::span<const uint8_t> bytes);
Reply decode_reply(std::span<const uint8_t> bytes);

}  // namespace coopcheck::protocol
