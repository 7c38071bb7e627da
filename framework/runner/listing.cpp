#include "framework/runner/listing.hpp"

#include <fmt/ranges.h>

#include "framework/os/os.hpp"
#include "framework/runner/connection.hpp"

namespace coopcheck {
namespace {

using namespace protocol;

// Goes on from device number `described`. The agent is then killed: a runner will test how the driver shuts down.
void ask_agent(const DriverSource& source, const RunOptions& options, Listing& listing, uint32_t& described) {
  Connection agent(options, [] { return os::interruption() != 0; });
  const auto ask = [&](const Request& request) {
    agent.send(request);
    return agent.receive(control_thread);
  };
  Answer opened = ask({.body = open_request(source, options)});
  const auto devices = content_of<Devices>(opened);
  if (listing.devices.empty()) {
    for (const Identity& identity : devices.identities) listing.devices.push_back({{identity}});
    for (const Remark& remark : opened.remarks) {
      if (!remark.is_misuse) add_distinct(listing.loader_errors, remark.text);
    }
    listing.layer_version = devices.layer_version;
    listing.machine = agent.vital_signs();
    listing.libraries = devices.libraries;
    listing.reset_limit = devices.reset_limit;
  }
  for (; described < listing.devices.size(); ++described) {
    Answer answer = ask({.body = Describe{described}});
    if (answer.problem != Problem::none) agent.end({mismatch("the device has gone")});
    auto [capabilities, failures] = content_of<Description>(answer);
    listing.devices[described].capabilities = std::move(capabilities);
    if (failures.empty()) continue;
    listing.devices[described].failure = failure(FailureKind::refused, fmt::to_string(fmt::join(failures, "\n")));
  }
}

}  // namespace

Listing list_devices(const DriverSource& source, const RunOptions& options) {
  Listing listing;
  uint32_t described = 0;
  do {
    try {
      ask_agent(source, options, listing, described);
    } catch (const AgentEnded& ended) {
      if (listing.devices.empty()) listing.devices.push_back({{.identity = {.device_name = "unknown driver"}}});
      Verdict crash = ended.verdict.status == Status::fail ? ended.verdict : failure(FailureKind::crash, "");
      crash.message = "while devices were being listed, " + ended.verdict.message;
      listing.devices[described++].crash = std::move(crash);
    }
  } while (described < listing.devices.size());
  return listing;
}

}  // namespace coopcheck
