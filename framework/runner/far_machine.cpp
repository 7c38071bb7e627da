#include "framework/runner/far_machine.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <mutex>

#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/protocol/messages.hpp"
#include "framework/runner/launch.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

constexpr double patience_seconds = 120;
constexpr std::string_view own_platform = "linux-" COOPCHECK_PROCESSOR;

std::string name_of(const AgentPlace& place) { return place.adb ? "--adb" : "--ssh " + place.ssh; }

// Agents come and go in the background, where ssh cannot ask for a password.
std::vector<std::string> far_shell(const AgentPlace& place, const std::string& line) {
  if (!place.adb) return {"ssh", "-T", "-oBatchMode=yes", "--", place.ssh, line};
  if (place.adb->empty()) return {"adb", "shell", "-T", line};
  return {"adb", "-s", *place.adb, "shell", "-T", line};
}

// The user's own shell may have another syntax.
std::string in_sh(const std::string& script) { return "sh -c " + shell_word(script, Quoting::posix); }

std::string output_of(const AgentPlace& place, const std::vector<std::string>& command, std::string_view purpose,
                      std::string_view input = "") {
  const os::Finished finished = os::run_to_end(command, patience_seconds, input);
  if (finished.status == 0) return finished.output;
  throw UsageError(fmt::format("{}: cannot {}: {} {}\n{}", name_of(place), purpose, command.front(),
                               describe_link_exit(finished.status), printable(trimmed(finished.errors))));
}

// Such as "android-aarch64".
std::string platform_of(const AgentPlace& place) {
  const auto ask = [&](const std::string& line) {
    return output_of(place, far_shell(place, line), "reach the machine");
  };
  // cmd.exe expands the first two, and PowerShell the others.
  std::string answer = ask("echo %OS% %PROCESSOR_ARCHITECTURE% $env:OS $env:PROCESSOR_ARCHITECTURE");
  if (answer.find("Windows_NT") != std::string::npos) {
    return answer.find("ARM64") != std::string::npos ? "windows-aarch64" : "windows-x86_64";
  }
  answer = ask(in_sh("test -e /system/bin/linker64 && echo Android $(uname -m) || uname -sm"));
  std::string system;
  std::string processor;
  if (!RE2::PartialMatch(answer, R"((Android|Linux) (\w+)\s*$)", &system, &processor)) {
    throw UsageError(fmt::format("{}: there is no agent for {}", name_of(place), printable_line(trimmed(answer))));
  }
  return (system == "Android" ? "android-" : "linux-") + processor;
}

fs::path agent_for(const AgentPlace& place, const std::string& platform) {
  const fs::path bin = os::own_executable().parent_path();
  fs::path built = bin.parent_path() / "lib/coopcheck/agents" / platform /
                   (platform.starts_with("windows") ? "coopcheck-agent.exe" : "coopcheck-agent");
  if (fs::exists(built)) return built;
  if (platform == own_platform) return bin / "coopcheck-agent";
  const bool has_preset = platform == "windows-x86_64" || platform == "linux-aarch64" || platform == "android-aarch64";
  throw UsageError(fmt::format(
      "{}: the machine is {}, and its agent has not been built. In coopcheck's source folder, run `{}`; {} is looked "
      "for",
      name_of(place), platform,
      has_preset ? "cmake --workflow --preset " + platform : "cmake -DCOOPCHECK_AGENT_ONLY=ON with a compiler for it",
      built.string()));
}

// Gives its path over there. That holds a hash of its content, so an agent of another build is never taken for it.
std::string deploy(const AgentPlace& place) {
  const std::string platform = platform_of(place);
  const fs::path local = agent_for(place, platform);
  const std::string content = read_file(local, 256 * mebibyte);
  const std::string name = fmt::format("coopcheck-agent-{:016x}{}", stable_hash(content), local.extension().string());
  const bool is_windows = platform.starts_with("windows");
  const std::string folder = place.adb ? "/data/local/tmp/coopcheck" : ".cache/coopcheck";
  std::string path = is_windows ? ".\\" + name : folder + "/" + name;

  const std::vector<std::string> probe = far_shell(place, path + " --version");
  if (os::run_to_end(probe, patience_seconds).status == 0) return path;
  if (is_windows) {
    output_of(place, {"scp", "-q", "-oBatchMode=yes", "--", local, place.ssh + ":" + name}, "copy the agent");
  } else {
    const std::string script =
        fmt::format("mkdir -p {0} && cat >{1}.$$ && test $(wc -c <{1}.$$) = {2} && chmod +x {1}.$$ && mv {1}.$$ {1}",
                    folder, path, content.size());
    output_of(place, far_shell(place, in_sh(script)), "copy the agent", content);
  }
  output_of(place, probe, "run the agent");
  return path;
}

}  // namespace

std::vector<std::string> far_command(const AgentPlace& place) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::optional<std::string>>, std::string> deployed;
  const std::scoped_lock lock(mutex);
  std::string& path = deployed[{place.ssh, place.adb}];
  if (path.empty()) path = deploy(place);
  if (path.ends_with(".exe")) return far_shell(place, path);
  std::string script = "env";
  for (const std::string& variable : place.environment) script += " " + shell_word(variable, Quoting::posix);
  // The far shell outlives the agent, and so can tell its end from that of the link.
  return far_shell(place, in_sh(fmt::format("{} {}; echo \"{}status $?\" >&2", script, path, protocol::last_words)));
}

}  // namespace coopcheck
