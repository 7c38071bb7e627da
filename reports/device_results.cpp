#include "reports/device_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("_-./:+,@").find(c) != std::string_view::npos;
}

std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (printable_line(text, "'") == text) return fmt::format("'{}'", text);
  // Dollar quotes can spell any byte in printable characters. Octal, unlike hex, ends after a fixed number of digits.
  std::string word = "$'";
  for (const char c : text) {
    word += is_plain(c) || c == ' ' ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return word + "'";
}

}  // namespace

std::vector<DeviceResults> results_by_device(const RunReport& report) {
  std::map<std::string_view, DeviceResults> by_slug;
  for (const RunDevice& device : report.record.devices) by_slug[device.slug].device = &device;
  for (const Result& result : report.results) {
    DeviceResults& part = by_slug[result.device];
    part.results.push_back(&result);
    part.tally.add(result);
  }
  std::vector<DeviceResults> devices;
  for (auto& [slug, part] : by_slug) {
    part.slug = slug;
    std::ranges::stable_sort(part.results, {}, [](const Result* r) {
      return std::pair<std::string_view, std::string_view>(family_of(r->name), r->name);
    });
    devices.push_back(std::move(part));
  }
  return devices;
}

ResultList those(std::span<const Result* const> results, bool (*wanted)(const Result&)) {
  ResultList chosen;
  std::ranges::copy_if(results, std::back_inserter(chosen), [&](const Result* result) { return wanted(*result); });
  return chosen;
}

std::vector<std::span<const Result* const>> by_family(std::span<const Result* const> results) {
  std::vector<std::span<const Result* const>> families;
  for (auto first = results.begin(); first != results.end();) {
    const std::string_view family = family_of((*first)->name);
    const auto end = std::find_if(first, results.end(), [&](const Result* r) { return family_of(r->name) != family; });
    families.emplace_back(first, end);
    first = end;
  }
  return families;
}

std::span<const Result* const> family_around(const DeviceResults& part, const Result& member) {
  const auto family = [](const Result* result) { return family_of(result->name); };
  return std::ranges::equal_range(part.results, family(&member), {}, family);
}

bool has_bundle(const Result& result) {
  const std::string& path = result.verdict.bundle;
  const auto leads_down = [](std::string_view step) { return !step.empty() && step != "." && step != ".."; };
  return path.starts_with("failures/") && std::ranges::all_of(path, is_plain) &&
         std::ranges::all_of(split(path, '/'), leads_down);
}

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
  std::string command;
  for (const std::string& variable : options.variables) command += shell_word(variable) + ' ';
  // In a folder of its own and with no lists, so that it spares this run's reports and leaves a bundle in any case.
  command = fmt::format("{}coopcheck run --device {} --seed {} --filter {} --out {} --baseline /dev/null",
                        command.empty() ? "" : "env " + command, shell_word(device->selector), options.seed,
                        shell_word(result.name), shell_word((std::filesystem::path(options.out) / "rerun").string()));
  for (const std::string& word : flags_for(options.agent)) command += ' ' + shell_word(word);
  if (options.compile_only) command += " --compile-only";
  if (!options.flakes.empty()) command += " --flakes /dev/null";
  if (options.strict) command += " --strict";
  if (options.validate) command += " --validate";
  if (result.verdict.kind == FailureKind::timeout && options.timeout_seconds != RunOptions{}.timeout_seconds) {
    command += fmt::format(" --timeout {}", options.timeout_seconds);
  }
  return command;
}

std::string_view outcome_of(const Result& result) {
  const Status status = result.verdict.status;
  if (status == Status::fail && result.verdict.kind != FailureKind::none) return name_of(result.verdict.kind);
  if (status == Status::pass && !result.expected) return "unexpected pass";
  if (status == Status::unsupported && !result.expected) return "lost support";
  if (status == Status::skipped && !result.expected) return "not run";
  return name_of(status);
}

}  // namespace coopcheck
