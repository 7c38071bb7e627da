#include <fmt/format.h>

#include "cli/run/commands.hpp"
#include "cli/run/failed_cases.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/text.hpp"
#include "framework/model/options.hpp"
#include "framework/os/os.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& inner, const fs::path& outer) {
  const fs::path way =
      fs::weakly_canonical(fs::absolute(inner)).lexically_relative(fs::weakly_canonical(fs::absolute(outer)));
  return !way.empty() && *way.begin() != "..";
}

// The devices of a merged run may each have been reached in a way of their own.
RunOptions options_of_failures(const FailedCases& failed, std::vector<std::string>& selectors) {
  std::optional<RunOptions> common;
  for (const RunDevice& device : failed.record.devices) {
    if (failed.by_device.at(device.slug).empty()) continue;
    selectors.push_back(device.selector);
    const RunOptions own = options_for(failed.record.options, &device);
    if (common && !changes_between(*common, own, {Bearing::machine, Bearing::driver}).empty())
      throw UsageError("the devices with failures were reached in different ways; rerun the folder of each");
    if (!common) common = own;
  }
  return common.value_or(failed.record.options);
}

// Gives the words of what it took.
std::vector<std::string> take_over(const RunOptions& earlier, RunOptions& options, const std::set<std::string>& given,
                                   bool keeps_driver) {
  const auto is_given = [&](const char* flag) { return given.contains(flag); };
  const auto places = std::array{"--launch", "--ssh", "--adb", "--in-process"};
  std::vector<std::string> taken;
  for (const Option& option : all_options()) {
    const bool names_driver = option.bearing == Bearing::machine || option.bearing == Bearing::driver;
    if (option.flag.empty() || given.contains(std::string(option.flag))) continue;
    if (std::ranges::count(deciding, option.bearing) == 0 || (names_driver && !keeps_driver)) continue;
    if (std::ranges::count(places, option.flag) > 0 && std::ranges::any_of(places, is_given)) continue;
    copy_value(option, earlier, options);
    std::ranges::move(words_of(option, earlier), back_inserter(taken));
  }
  // The loader's variables choose the driver. A planted fault is a state of the driver, like a bug that may be mended.
  for (const std::string& setting :
       keeps_driver && !loader_override() ? earlier.variables : std::vector<std::string>{}) {
    if (!setting.starts_with("VK_")) continue;
    os::set_environment(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
    taken.push_back(setting);
  }
  return taken;
}

}  // namespace

int rerun_failed_command(RunOptions options, const std::set<std::string>& given) {
  const FailedCases failed = failed_cases_in(options.rerun_failed);
  if (failed.names.empty()) {
    fmt::print("NOTHING RAN: no case turned the run in {} red\n", options.rerun_failed);
    return exit_code::nothing_ran;
  }
  // It must replace neither the run that the failures come from, nor one that that run was a rerun of.
  if (is_within(options.rerun_failed, options.out)) options.out = (fs::path(options.rerun_failed) / "rerun").string();

  std::vector<std::string> selectors;
  const RunOptions earlier = options_of_failures(failed, selectors);
  // Whoever names the reference driver or the bundled one anew wants a second opinion, and not the same driver.
  const bool keeps_driver = std::ranges::none_of(options.devices, [&](const std::string& device) {
    return own_source(device) &&
           std::ranges::count(selectors, device) + std::ranges::count(earlier.devices, device) == 0;
  });
  if (options.devices.empty()) options.devices = selectors;
  std::string taken;
  for (const std::string& word : take_over(earlier, options, given, keeps_driver)) taken += ' ' + shell_word(word);
  if (!taken.empty()) fmt::print(stderr, "coopcheck: as in the earlier run:{}\n", taken);
  return run_command(completed(options));
}

}  // namespace coopcheck
