#include "reports/commands.hpp"

#include <fmt/format.h>

#include "framework/files/text.hpp"
#include "framework/model/device/random.hpp"

namespace coopcheck {
namespace {

std::string in_out_folder(const RunOptions& options, const std::string& name) {
  return shell_word((std::filesystem::path(options.out) / name).string());
}

// `verb` and `rest` on the same driver, with the same data.
std::string on_device(const RunOptions& options, const RunDevice& device, const std::string& verb,
                      const std::string& rest) {
  std::string command = options.variables.empty() ? "" : "env ";
  for (const std::string& variable : options.variables) command += shell_word(variable) + ' ';
  command += fmt::format("coopcheck {} --device {} --seed {}{}", verb, shell_word(device.selector), options.seed, rest);
  for (const std::string& word : flags_for(options.agent)) command += ' ' + shell_word(word);
  return command;
}

std::string flags_that_judge(const RunOptions& options, const Result& result) {
  std::string flags = options.compile_only ? " --compile-only" : "";
  if (options.strict) flags += " --strict";
  if (result.verdict.kind == FailureKind::timeout && options.timeout_seconds != RunOptions{}.timeout_seconds) {
    flags += fmt::format(" --timeout {}", options.timeout_seconds);
  }
  return flags;
}

}  // namespace

std::vector<std::string> flags_for(const AgentPlace& place) {
  std::vector<std::string> words;
  if (!place.launch.empty()) words = {"--launch", place.launch};
  if (!place.ssh.empty()) words = {"--ssh", place.ssh};
  if (place.adb) words = {"--adb"};
  if (place.adb && !place.adb->empty()) words.push_back(*place.adb);
  for (const std::string& variable : place.environment) words.insert(words.end(), {"--driver-env", variable});
  return words;
}

std::string rerun_command(const RunOptions& options, const RunDevice* device, const Result& result) {
  if (device == nullptr || !names_a_case(result)) return "";
  const RunOptions own = options_for(options, device);
  // In a folder of its own and with no lists, so that it spares this run's reports and leaves a bundle in any case.
  std::string command = on_device(
      own, *device, "run",
      fmt::format(" --filter {} --out {} --baseline /dev/null", shell_word(result.name), in_out_folder(own, "rerun")));
  if (!own.flakes.empty()) command += " --flakes /dev/null";
  if (own.validate) command += " --validate";
  if (result.verdict.kind == FailureKind::unstable) command += fmt::format(" --repeat {}", own.repeat);
  return command + flags_that_judge(own, result);
}

std::vector<NextStep> next_steps(const RunOptions& options, const RunDevice* device, const Result& result) {
  if (device == nullptr || !names_a_case(result)) return {};
  std::vector<NextStep> steps{{"rerun", rerun_command(options, device, result)}};
  if (result.verdict.status != Status::fail || !has_shader(result)) return steps;
  const RunOptions own = options_for(options, device);
  const std::string name = shell_word(result.name);
  const std::string folder = fmt::format("reduced-{:08x}", stable_hash(device->slug + result.name) >> 32U);
  steps.push_back({"show", on_device(own, *device, "show " + name, "")});
  steps.push_back({"reduce", on_device(own, *device, "reduce " + name, " --out " + in_out_folder(own, folder)) +
                                 flags_that_judge(own, result)});
  steps.push_back({"export", fmt::format("coopcheck export {} --out {}", in_out_folder(own, folder),
                                         in_out_folder(own, folder + ".c"))});
  return steps;
}

}  // namespace coopcheck
