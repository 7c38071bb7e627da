#include "framework/model/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace coopcheck {
namespace {

template <auto Member>
Option::Value own(RunOptions& options) {
  return &(options.*Member);
}

template <auto Member>
Option::Value of_agent(RunOptions& options) {
  return &(options.agent.*Member);
}

constexpr auto option_rows = std::to_array<Option>({
    {"--device", "devices", own<&RunOptions::devices>, Bearing::none,
     "all (the default), auto, an index, a part of a name, bundled or reference[:PROFILE]", "COOPCHECK_DEVICE"},
    {"--tier", "tier", own<&RunOptions::tier>, Bearing::selection, "quick (the default) or full", "COOPCHECK_TIER"},
    {"--filter", "filters", own<&RunOptions::filters>, Bearing::selection,
     "A glob over case names; a leading ! excludes"},
    {"--caselist", "caselist", own<&RunOptions::caselist>, Bearing::input,
     "A file of exact case names, one a line, of any tier"},
    {"--throughput", "throughput", own<&RunOptions::throughput>, Bearing::selection,
     "Also measure each entry's peak rate"},
    {"--shard", "shard", own<&RunOptions::shard>, Bearing::selection, "I/N: the I-th of N even parts, from 1"},
    {"--rerun-failed", "rerun_failed", own<&RunOptions::rerun_failed>, Bearing::input,
     "Run only what turned the run in this folder red, on its driver"},
    {"--seed", "seed", own<&RunOptions::seed>, Bearing::verdict, "Chooses the input data", "COOPCHECK_SEED"},
    {"--validate", "validate", own<&RunOptions::validate>, Bearing::verdict, "Run under the Khronos validation layer"},
    {"--repeat", "repeat", own<&RunOptions::repeat>, Bearing::effort,
     "Run each case so many times; one that passes and fails is unstable", "", 1, 10000},
    {"--compile-only", "compile_only", own<&RunOptions::compile_only>, Bearing::verdict,
     "Create every pipeline, and dispatch nothing"},
    {"--strict", "strict", own<&RunOptions::strict>, Bearing::verdict, "Make warnings failures", "COOPCHECK_STRICT"},
    {"--timeout", "timeout_seconds", own<&RunOptions::timeout_seconds>, Bearing::effort,
     "Seconds that one case or dispatch may take", "", 0.001, 1e6},
    {"--launch", "launch", of_agent<&AgentPlace::launch>, Bearing::driver,
     "A shell command that starts an agent; {agent} is the local one", "COOPCHECK_LAUNCH"},
    {"--ssh", "ssh", of_agent<&AgentPlace::ssh>, Bearing::machine, "Copy an agent to this host, and run it there"},
    {"--adb", "adb", of_agent<&AgentPlace::adb>, Bearing::machine,
     "Likewise for an Android device, or the one of this serial"},
    {"--driver-env", "driver_env", of_agent<&AgentPlace::environment>, Bearing::driver,
     "NAME=VALUE: a variable for the driver, wherever it runs"},
    {"", "variables", own<&RunOptions::variables>, Bearing::driver, ""},
    {"--baseline", "baselines", own<&RunOptions::baselines>, Bearing::input,
     "[DEVICE=]FILE of known failures, in deqp-runner's format", "COOPCHECK_BASELINE"},
    {"--accept-known-faults", "accept_known_faults", own<&RunOptions::accept_known_faults>, Bearing::input,
     "Expect the failures that match a driver fault which coopcheck knows", "COOPCHECK_ACCEPT_KNOWN_FAULTS"},
    {"--skips", "skips", own<&RunOptions::skips>, Bearing::input,
     "A file of patterns, one a line, for cases that must not run", "COOPCHECK_SKIPS"},
    {"--flakes", "flakes", own<&RunOptions::flakes>, Bearing::input,
     "A file of patterns, one a line, for cases that may pass or fail", "COOPCHECK_FLAKES"},
    {"--expect", "expect", own<&RunOptions::expectations>, Bearing::input,
     "[DEVICE=]FILE of capabilities that must all still be there", "COOPCHECK_EXPECT"},
    {"--out", "out", own<&RunOptions::out>, Bearing::none, "The folder for what the command writes", "COOPCHECK_OUT"},
    {"--jobs", "jobs", own<&RunOptions::jobs>, Bearing::none,
     "How many cases run at once; by default the device's machine decides", "", 1, 1024},
    {"--workers", "workers", own<&RunOptions::workers>, Bearing::none,
     "How many agents share the jobs; by default the device decides", "", 1, 1024},
    {"--max-losses", "max_losses", own<&RunOptions::max_losses>, Bearing::none,
     "Give up after this many crashes, where a hang counts as 10; 0 never does"},
    {"--fail-fast", "fail_fast", own<&RunOptions::fail_fast>, Bearing::none, "Stop at the first unexpected result"},
    {"--in-process", "in_process", own<&RunOptions::in_process>, Bearing::none,
     "Run the agent on a thread, for debuggers"},
    {"--resume", "resume", own<&RunOptions::resume>, Bearing::none, "Continue the run in --out, if there is one"},
});

using Words = std::vector<std::string>;

Words values_of(const auto& value) { return {fmt::to_string(value)}; }
Words values_of(bool value) { return {value ? "on" : "off"}; }
Words values_of(Tier tier) { return {std::string(name_of(tier))}; }
Words values_of(Shard shard) { return {fmt::format("{}/{}", shard.index, shard.count)}; }
Words values_of(const Words& values) { return values; }
Words values_of(const std::string& text) { return text.empty() ? Words{} : Words{text}; }
Words values_of(const std::optional<std::string>& text) { return text ? Words{*text} : Words{}; }

Words values_in(const Option& option, RunOptions options) {
  return std::visit([](const auto* value) { return values_of(*value); }, option.value_in(options));
}

}  // namespace

std::span<const Option> all_options() { return option_rows; }

const Option& option_named(std::string_view flag) {
  return option_rows.at(std::ranges::find(option_rows, flag, &Option::flag) - option_rows.begin());
}

Words words_of(const Option& option, RunOptions options) {
  const Words values = values_in(option, options);
  if (values == values_in(option, {})) return {};
  Words words;
  for (const std::string& value : values) {
    words.emplace_back(option.flag);
    if (!value.empty() && !std::holds_alternative<bool*>(option.value_in(options))) words.push_back(value);
  }
  return words;
}

Words words_of(Bearings bearings, const RunOptions& options, std::initializer_list<std::string_view> except) {
  Words words;
  for (const Option& option : option_rows) {
    if (option.flag.empty() || std::ranges::count(except, option.flag) > 0) continue;
    if (std::ranges::count(bearings, option.bearing) > 0)
      std::ranges::move(words_of(option, options), back_inserter(words));
  }
  return words;
}

void copy_value(const Option& option, RunOptions from, RunOptions& to) {
  std::visit([&]<class Value>(Value* value) { *value = *std::get<Value*>(option.value_in(from)); },
             option.value_in(to));
}

std::vector<OptionChange> changes_between(const RunOptions& before, const RunOptions& after, Bearings bearings) {
  const auto in_words = [](const Words& values) {
    return values.empty() ? "not given" : fmt::to_string(fmt::join(values, " "));
  };
  std::vector<OptionChange> changes;
  for (const Option& option : option_rows) {
    const Words then = values_in(option, before);
    const Words now = values_in(option, after);
    if (then == now || std::ranges::count(bearings, option.bearing) == 0) continue;
    changes.push_back(
        {option.flag.empty() ? "the environment" : std::string(option.flag), in_words(then), in_words(now)});
  }
  return changes;
}

}  // namespace coopcheck
