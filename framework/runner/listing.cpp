#include "framework/runner/listing.hpp"

#include <fmt/format.h>

#include "framework/agent/instance.hpp"
#include "framework/agent/physical_device.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/child.hpp"

namespace coopcheck {
namespace {

// What one child has said. It names all devices before it asks any for its capabilities.
struct Heard {
  Listing listing;
  size_t described = 0;
  bool named_all = false;
};

void hear(const Message& message, Heard& heard) {
  Listing& listing = heard.listing;
  if (message.kind == "fatal") throw UsageError(message.text);
  if (message.kind == "loader") add_distinct(listing.loader_errors, message.text);
  if (message.kind == "named") heard.named_all = true;
  if (message.kind == "identity" && !heard.named_all) {
    listing.devices.push_back({capabilities_from_json(message.text, "a worker")});
  }
  if (message.kind == "capabilities") {
    listing.devices.at(heard.described++).capabilities = capabilities_from_json(message.text, "a worker");
  }
}

// Returns the failure, if the child did not end well.
std::optional<Verdict> hear_child(const DriverSource& source, double timeout_seconds, Heard& heard) {
  Child child({"__list", source.name, std::to_string(heard.described)});
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeout_seconds);
  while (!child.ended() && Clock::now() < deadline && os::interruption() == 0) {
    Child::wait_for_any({&child});
    for (const Message& message : child.take_messages()) hear(message, heard);
  }
  const bool timed_out = !child.ended();
  const int status = child.stop();
  if (status == 0) return std::nullopt;
  const std::string fate = timed_out ? fmt::format("hung for {} s", timeout_seconds) : os::describe_exit(status);
  return failure(timed_out ? FailureKind::timeout : FailureKind::crash,
                 fmt::format("while devices were being listed, the driver's process {}{}", fate, child.stderr_note()));
}

}  // namespace

Listing list_in_this_process(const DriverSource& source) {
  Listing listing;
  const std::shared_ptr<Instance> instance = open_drivers(source, false);
  for (VkPhysicalDevice device : instance->physical_devices()) {
    listing.devices.push_back({PhysicalDevice(instance->handle(), device).capabilities()});
  }
  listing.loader_errors = take_debug_messages().errors;
  return listing;
}

Listing list_in_child_process(const DriverSource& source, double timeout_seconds) {
  Heard heard;
  std::vector<ListedDevice>& devices = heard.listing.devices;
  while (std::optional<Verdict> crash = hear_child(source, timeout_seconds, heard)) {
    if (!heard.named_all) {
      devices = {{{.identity = {.device_name = "unknown driver"}}, std::move(crash)}};
      break;
    }
    if (heard.described < devices.size()) devices[heard.described++].crash = std::move(crash);
    if (heard.described == devices.size()) break;
  }
  return std::move(heard.listing);
}

void serve_listing(const DriverSource& source, uint32_t first) {
  const std::shared_ptr<Instance> instance = open_drivers(source, false);
  std::vector<PhysicalDevice> devices;
  for (VkPhysicalDevice device : instance->physical_devices()) devices.emplace_back(instance->handle(), device);
  for (const std::string& error : take_debug_messages().errors) tell_parent("loader", error);
  for (const PhysicalDevice& device : devices) tell_parent("identity", capabilities_to_json({device.identity()}));
  tell_parent("named", "");
  for (size_t i = first; i < devices.size(); ++i) {
    tell_parent("capabilities", capabilities_to_json(devices[i].capabilities()));
  }
  // The parent is waiting, and a worker will test how the driver shuts down.
  std::_Exit(0);
}

}  // namespace coopcheck
