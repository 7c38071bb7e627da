#include "framework/runner/launch.hpp"

#include <atomic>
#include <cstdio>
#include <mutex>

#include "framework/agent/server.hpp"
#include "framework/files/text.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/far_machine.hpp"

namespace coopcheck {
namespace {

std::atomic<int> serving = 0;

// A driver that calls exit(0) on a thread of the host must not end a run with success.
void fail_if_serving() {
  if (serving == 0) return;
  std::fputs("coopcheck: the driver called exit\n", stderr);
  std::_Exit(exit_code::unexpected);
}

void serve_in_process(int input, int output) {
  static std::once_flag once;
  std::call_once(once, [] {
    os::stop_reporting_crashes();
    std::atexit(fail_if_serving);
  });
  ++serving;
  serve({input, output}, [] {});
  --serving;
}

std::vector<std::string> command_for(const AgentPlace& place) {
  if (place.adb || !place.ssh.empty()) return far_command(place);
  const std::string agent = (os::own_executable().parent_path() / "coopcheck-agent").string();
  if (place.launch.empty()) return {agent};
  constexpr std::string_view placeholder = "{agent}";
  const std::string word = shell_word(agent, Quoting::posix);
  std::string script = place.launch;
  for (size_t at = 0; (at = script.find(placeholder, at)) != std::string::npos; at += word.size()) {
    script.replace(at, placeholder.size(), word);
  }
  return {"/bin/sh", "-c", script};
}

}  // namespace

std::string describe_link_exit(int status) {
  return os::describe_exit(status) + (status == 255 ? ", as ssh and adb do when the connection fails" : "");
}

std::unique_ptr<os::Child> start_agent(const RunOptions& options) {
  if (options.in_process) return std::make_unique<os::Child>(serve_in_process);
  // The dynamic linker reads its variables before the agent can be told of them.
  const std::vector<std::string> none;
  return std::make_unique<os::Child>(command_for(options.agent),
                                     is_launched(options.agent) ? none : options.agent.environment);
}

}  // namespace coopcheck
