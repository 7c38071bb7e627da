#include <fmt/format.h>

#include "cli/check/user_bundle.hpp"
#include "cli/inspect/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/tally.hpp"
#include "framework/files/text.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/bundle_runner.hpp"

namespace coopcheck {
namespace {

void print_result(const Target& target, const Result& result, const Bundle& bundle) {
  const Verdict& verdict = result.verdict;
  const Identity& identity = target.capabilities.identity;
  fmt::print("{} on {} ({}), driver {}: {}{}\n", result.name, target.slug, identity.nature(),
             printable_line(driver_of(identity)), name_of(verdict.status),
             verdict.status == Status::fail ? fmt::format(", {}", name_of(verdict.kind)) : "");
  for (const std::string* text : {&verdict.message, &verdict.warning, &verdict.picture}) {
    if (!text->empty()) print_indented(*text);
  }
  if (verdict.status == Status::fail) print_indented("rule: " + bundle.rule);
}

}  // namespace

int replay_command(RunOptions options, const std::string& folder) {
  os::catch_interruptions();
  const Bundle bundle = read_bundle(folder);
  note_edits(bundle, folder);
  options.strict = bundle.strict;
  require_bounds(bundle);
  play_own_device(options, folder);
  allow_on_reference_driver(options, bundle.allowed);
  if (bundle.kind != FailureKind::none) {
    fmt::print("{} was a {} on {}, driver {}\n", bundle.name, name_of(bundle.kind), printable_line(bundle.device),
               printable_line(bundle.driver));
  }
  Tally totals;
  for (const Target& target : chosen_targets(options)) {
    const auto keep = [&](const std::string& name, const Verdict& verdict) {
      if (os::interruption() != 0) return false;
      const Result result{.name = name, .verdict = verdict, .expected = verdict.status != Status::fail};
      totals.add(result);
      print_result(target, result, bundle);
      return result.expected;
    };
    if (const auto& failed = target.listing_crash ? target.listing_crash : target.listing_failure) {
      keep("run.listing", *failed);
    } else {
      BundleRunner runner(target, options);
      keep(bundle.name, runner.run({bundle, target.capabilities}).verdict);
      if (const std::optional<Verdict> verdict = runner.finish()) keep("run.unattributed", *verdict);
    }
  }
  if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
  if (totals.errors > 0) return exit_code::broken;
  if (totals.unexpected > 0) return exit_code::unexpected;
  return totals.judged() == 0 ? exit_code::nothing_ran : exit_code::success;
}

}  // namespace coopcheck
