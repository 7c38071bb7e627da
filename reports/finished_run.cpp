#include "reports/finished_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/upgrade.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {

RunReport read_finished_run(const std::filesystem::path& folder) {
  const auto incomplete = [&](std::string_view cause) {
    return UsageError(fmt::format("{} is incomplete: {}", folder.string(), cause));
  };
  if (std::filesystem::exists(folder / stale_mark)) {
    throw UsageError(fmt::format(
        "{} is stale: a later run into it failed to start. Run that again, or delete {} to use the earlier results",
        folder.string(), (folder / stale_mark).string()));
  }
  RunFile run = read_run_file(folder / "run.json");
  upgrade(run.record);
  if (!run.record.complete) throw incomplete("the run stopped early; finish it with --resume");
  ResultFile log = read_result_file(folder / "results.jsonl");
  if (log.torn) throw incomplete("results.jsonl ends inside a line");
  for (const auto& [slug, tally] : run.totals) {
    const auto found = static_cast<uint64_t>(std::ranges::count(log.results, slug, &Result::device));
    if (found < tally.total()) {
      throw incomplete(fmt::format("results.jsonl has {} of the {} results of {}", found, tally.total(), slug));
    }
  }
  return {.record = std::move(run.record), .results = std::move(log.results)};
}

}  // namespace coopcheck
