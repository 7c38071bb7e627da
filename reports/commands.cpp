#include "reports/commands.hpp"

#include <fmt/format.h>

#include "framework/files/text.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/options.hpp"

namespace coopcheck {
namespace {

std::string in_out_folder(const RunOptions& options, const std::string& name) {
  return shell_word((std::filesystem::path(options.out) / name).string());
}

using Flags = std::initializer_list<std::string_view>;

// `verb` with those of the run's options that have these bearings, but for the flags that it does not take.
std::string on_device(const RunOptions& options, const RunDevice& device, const std::string& verb,
                      const std::string& rest, Bearings bearings, Flags except = {"--seed"}) {
  std::string command = options.variables.empty() ? "" : "env ";
  for (const std::string& variable : options.variables) command += shell_word(variable) + ' ';
  command += fmt::format("coopcheck {} --device {} --seed {}{}", verb, shell_word(device.selector), options.seed, rest);
  for (const std::string& word : words_of(bearings, options, except)) command += ' ' + shell_word(word);
  return command;
}

}  // namespace

std::string rerun_command(const RunOptions& options, const RunDevice* device, const Result& result) {
  if (device == nullptr || !names_a_case(result)) return "";
  const RunOptions own = options_for(options, device);
  // In a folder of its own and with no lists, so that it spares this run's reports and leaves a bundle in any case.
  const std::string rest = fmt::format(" --filter {} --out {} --baseline /dev/null{}", shell_word(result.name),
                                       in_out_folder(own, "rerun"), own.flakes.empty() ? "" : " --flakes /dev/null");
  return on_device(own, *device, "run", rest, deciding);
}

std::vector<NextStep> next_steps(const RunOptions& options, const RunDevice* device, const Result& result) {
  if (device == nullptr || !names_a_case(result)) return {};
  std::vector<NextStep> steps{{"rerun", rerun_command(options, device, result)}};
  if (result.verdict.status != Status::fail || !has_shader(result)) return steps;
  const RunOptions own = options_for(options, device);
  const std::string name = shell_word(result.name);
  const std::string folder = fmt::format("reduced-{:08x}", stable_hash(device->slug + result.name) >> 32U);
  steps.push_back({"show", on_device(own, *device, "show " + name, "", {Bearing::machine, Bearing::driver})});
  steps.push_back({"reduce", on_device(own, *device, "reduce " + name, " --out " + in_out_folder(own, folder), deciding,
                                       {"--seed", "--validate", "--repeat"})});
  steps.push_back({"export", fmt::format("coopcheck export {} --out {}", in_out_folder(own, folder),
                                         in_out_folder(own, folder + ".c"))});
  return steps;
}

}  // namespace coopcheck
