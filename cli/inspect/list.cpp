#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_set>

#include "cli/inspect/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/citation.hpp"
#include "framework/select/shard.hpp"

namespace coopcheck {
namespace {

// Reports the targets whose listing failed, drops those whose driver crashed, and gives the exit code.
int drop_crashed(std::vector<Target>& targets) {
  int code = exit_code::success;
  for (const Target& target : targets) {
    const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure;
    if (!failed) continue;
    fmt::print(stderr, "coopcheck: {}: {}\n", target.slug, printable(failed->message));
    code = exit_code::unexpected;
  }
  std::erase_if(targets, [](const Target& target) { return target.listing_crash.has_value(); });
  return code;
}

void print_device(const Target& target) {
  const Capabilities& device = target.capabilities;
  const Identity& identity = device.identity;
  fmt::print("{}: {} ({})\n", target.source == DriverSource{} ? fmt::to_string(target.index) : target.selector,
             printable_line(identity.device_name), identity.nature());
  fmt::print("  name in reports: {}\n  driver: {}\n", target.slug,
             printable_line(identity.driver_name + " " + identity.driver_info));
  for (const std::string& library : target.libraries) fmt::print("  loaded: {}\n", printable_line(library));
  if (device.entries.empty()) {
    fmt::print("  no cooperative matrices\n");
    return;
  }
  fmt::print("  subgroup size: {}\n", device.limits.subgroup_size);
  for (const Feature feature : device.features.list()) {
    if (!info_of(feature).extension.empty()) fmt::print("  feature: {}\n", describe(feature));
  }
  for (const Entry& entry : device.entries) fmt::print("  entry: {}\n", name_of(entry));
  for (const Entry& entry : device.flexible_entries) fmt::print("  multiples of: {}\n", name_of(entry));
  for (const Entry& entry : device.nv_entries) fmt::print("  entry of VK_NV_cooperative_matrix: {}\n", name_of(entry));
  for (const std::string& entry : device.unknown_entries) fmt::print("  unknown entry, not tested: {}\n", entry);
}

std::string details_of(const Case& test) {
  if (!test.unsupported.empty()) return "\tunsupported: " + printable_line(test.unsupported);
  std::string text;
  for (const Rule* rule : rules_of(test)) text.append(text.empty() ? "\t" : " ").append(rule->id);
  return text;
}

}  // namespace

int devices_command(const RunOptions& options, bool as_json) {
  std::vector<Target> targets = chosen_targets(options);
  const int code = drop_crashed(targets);
  if (as_json) {
    std::vector<std::string> objects;
    objects.reserve(targets.size());
    for (const Target& target : targets) objects.push_back(capabilities_to_json(target.capabilities));
    fmt::print("[\n{}\n]\n", fmt::join(objects, ",\n"));
  } else {
    std::ranges::for_each(targets, print_device);
  }
  return code;
}

int list_command(const RunOptions& options, bool is_long) {
  std::vector<Target> targets = chosen_targets(options);
  const int code = drop_crashed(targets);
  Selection selection(options.tier, options.filters, options.caselist);
  if (options.throughput) selection.add_throughput();
  std::unordered_set<std::string> listed;
  std::string text;
  for (const Target& target : targets) {
    for (const Case& test : cases_of_shard(selection.cases_for(target.capabilities), options.shard)) {
      if (targets.size() > 1 && !listed.insert(test.name).second) continue;
      text.append(test.name).append(is_long ? details_of(test) : "").push_back('\n');
    }
  }
  if (code == exit_code::success) selection.require_matches();
  fmt::print("{}", text);
  return code;
}

}  // namespace coopcheck
