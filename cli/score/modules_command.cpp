#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "cli/score/score.hpp"
#include "cli/score/trial.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/parallel.hpp"
#include "framework/shader/idioms.hpp"
#include "framework/shader/module.hpp"

namespace coopcheck {
namespace {

// The files that hold each idiom.
using IdiomUsers = std::map<Idiom, std::set<std::string>>;

void add_idioms_of_file(const std::filesystem::path& path, IdiomUsers& users) {
  const std::string bytes = read_file(path);
  Spirv module(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.begin(), module.size() * sizeof(uint32_t), reinterpret_cast<char*>(module.data()));
  try {
    for (const Idiom& idiom : idioms_of(module)) users[idiom].insert(path.string());
  } catch (const SuiteError& problem) {
    throw UsageError(fmt::format("{}: {}", path.string(), problem.what()));
  }
}

IdiomUsers idioms_under(const std::vector<std::string>& folders) {
  IdiomUsers users;
  for (const std::string& folder : folders) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.is_regular_file() && file.path().extension() == ".spv") add_idioms_of_file(file.path(), users);
    }
  }
  if (users.empty()) throw UsageError("no file named *.spv there uses the matrices of VK_KHR_cooperative_matrix");
  return users;
}

std::set<Idiom> idioms_of_cases(const std::vector<Case>& cases, uint32_t jobs) {
  const std::vector<Batch> batches = batches_of(cases);
  std::set<Idiom> held;
  std::mutex mutex;
  in_parallel(batches.size(), jobs, [&](size_t i) {
    const std::shared_ptr<const Pipeline>& pipeline = batches[i].front()->pipeline;
    std::set<Idiom> idioms = pipeline ? idioms_of(translate(*pipeline)) : std::set<Idiom>{};
    const std::scoped_lock lock(mutex);
    held.merge(idioms);
  });
  return held;
}

void print_rate(std::string_view what, size_t all, size_t missing) {
  if (all == 0) return;
  // Rounded down, so that only a rate with nothing missing reads 100.0%.
  const size_t per_mille = 1000 * (all - missing) / all;
  fmt::print("{:18}{:7}{:7}{:6}.{}%\n", what, all, all - missing, per_mille / 10, per_mille % 10);
}

size_t files_in(const IdiomUsers& users) {
  std::set<std::string_view> files;
  for (const auto& [idiom, each] : users) files.insert(each.begin(), each.end());
  return files.size();
}

void print_rates(const IdiomUsers& all, const IdiomUsers& missing) {
  fmt::print("{:18}{:>7}{:>7}{:>9}\n", "", "found", "held", "rate");
  for (size_t kind = 0; kind < Idiom::kind_names.size(); ++kind) {
    const auto is_of_kind = [&](const auto& row) { return static_cast<size_t>(row.first.kind) == kind; };
    print_rate(fmt::format("{} idioms", Idiom::kind_names.at(kind)), std::ranges::count_if(all, is_of_kind),
               std::ranges::count_if(missing, is_of_kind));
  }
  print_rate("all idioms", all.size(), missing.size());
  print_rate("whole modules", files_in(all), files_in(missing));
}

void print_missing(const IdiomUsers& missing) {
  std::vector<const IdiomUsers::value_type*> rows;
  for (const auto& row : missing) rows.push_back(&row);
  std::ranges::stable_sort(rows, std::greater(), [](const auto* row) { return row->second.size(); });
  if (!rows.empty()) fmt::print("\nmodules  idiom that no case holds, and the first module with it\n");
  for (const auto* row : rows)
    fmt::print("{:7}  {}: {}\n", row->second.size(), row->first.words, printable_line(*row->second.begin()));
}

}  // namespace

int modules_command(const ScoreOptions& options) {
  const IdiomUsers all = idioms_under(options.modules);
  RunOptions run{.devices = {options.device}, .filters = options.filters, .jobs = options.jobs};
  run.tier = options.tier == "full" ? Tier::full : Tier::quick;
  const Suite suite = suite_of(reference_target(run), run);
  const std::set<Idiom> held = idioms_of_cases(suite.cases, options.jobs);

  IdiomUsers missing = all;
  std::erase_if(missing, [&](const auto& row) { return held.contains(row.first); });
  fmt::print("The {} tier on {}\n", options.tier, printable_line(suite.target.slug));
  print_rates(all, missing);
  print_missing(missing);
  return exit_code::success;
}

}  // namespace coopcheck
