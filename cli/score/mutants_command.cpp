#include <fmt/format.h>

#include "cli/score/mutant_hunt.hpp"
#include "cli/score/score.hpp"
#include "framework/files/output.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

std::string line_of(const Mutant& mutant) {
  return fmt::format("{:13}{}\n", name_of(mutant.operation), conditions_in_words(mutant));
}

size_t count_with(const std::vector<Mutant>& mutants, size_t conditions) {
  return std::ranges::count(mutants, conditions, conditions_of);
}

void print_rates(const MutantScore& score, size_t most_conditions) {
  fmt::print("conditions    valid   caught     rate\n");
  for (size_t conditions = 0; conditions <= most_conditions; ++conditions) {
    const size_t valid = count_with(score.valid, conditions);
    if (valid == 0) continue;
    const size_t caught = valid - count_with(score.survivors, conditions);
    // Rounded down, so that only a rate with no survivor reads 100.0%.
    const size_t per_mille = 1000 * caught / valid;
    fmt::print("{:10}{:9}{:9}{:6}.{}%\n", conditions, valid, caught, per_mille / 10, per_mille % 10);
  }
}

// The survivors are sorted, the simplest first.
void print_survivors(const std::vector<Mutant>& survivors) {
  std::map<driver::Operation, std::vector<Mutant>> by_operation;
  for (const Mutant& mutant : survivors) by_operation[mutant.operation].push_back(mutant);
  if (!survivors.empty()) fmt::print("\nsurvivors  the simplest of them\n");
  for (const auto& [operation, mutants] : by_operation)
    fmt::print("{:9}  {}", mutants.size(), line_of(mutants.front()));
}

void write_survivors(const std::vector<Mutant>& survivors, const OutputFolder& out) {
  std::string text;
  for (const Mutant& mutant : survivors) text += line_of(mutant);
  const std::string name = out.writable("survivors.txt");
  out.write(name, text);
  if (!survivors.empty()) fmt::print("{} lists them all.\n", (out.path() / name).string());
}

}  // namespace

int mutants_command(const ScoreOptions& options) {
  if (options.device != "reference" && !options.device.starts_with("reference:"))
    throw UsageError("mutants live in the reference driver, so --device must be reference or reference:PROFILE");
  RunOptions run{.devices = {options.device}, .filters = options.filters, .jobs = options.jobs, .seed = options.seed};
  run.tier = options.tier == "full" ? Tier::full : Tier::quick;
  const OutputFolder out(options.out, "score");
  forget_planted_faults();
  MutantScore score = hunt_mutants(suite_of(reference_target(run), run), options.conditions, run);
  if (score.valid.empty()) throw UsageError("the device has no matrices to be wrong about");

  std::ranges::stable_sort(score.survivors, {}, conditions_of);
  print_rates(score, options.conditions);
  print_survivors(score.survivors);
  write_survivors(score.survivors, out);

  const size_t demanded = std::min(options.conditions, run.tier == Tier::full ? 3U : 2U);
  const auto missed =
      std::ranges::count_if(score.survivors, [&](const Mutant& mutant) { return conditions_of(mutant) <= demanded; });
  fmt::print("\n");
  for (const std::string& name : score.unsound) fmt::print("FAILED: even without a mutant, {} does not pass\n", name);
  if (missed > 0)
    fmt::print("FAILED: the {} tier misses {} mutants of up to {} conditions\n", options.tier, missed, demanded);
  if (missed > 0 || !score.unsound.empty()) return exit_code::unexpected;
  fmt::print("PASSED: the {} tier catches every mutant of up to {} conditions\n", options.tier, demanded);
  return exit_code::success;
}

}  // namespace coopcheck
