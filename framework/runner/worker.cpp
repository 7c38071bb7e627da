#include "framework/runner/worker.hpp"

#include <fmt/format.h>

#include <iostream>
#include <sstream>
#include <thread>

#include "framework/bundle/replay.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/result_file.hpp"
#include "framework/os/os.hpp"
#include "framework/os/phases.hpp"
#include "framework/runner/case_runner.hpp"
#include "framework/runner/catalog.hpp"
#include "framework/runner/child.hpp"
#include "framework/shader/glsl.hpp"

namespace coopcheck {
namespace {

// A compile that takes this long leaves much free memory behind, which each thread's heap would keep for itself.
constexpr double large_batch_seconds = 0.5;

[[noreturn]] void give_up(std::string_view kind, std::string_view text) {
  tell_parent(kind, text);
  // Other threads may be stuck in the driver.
  std::_Exit(exit_code::broken);
}

// Since the last time. It is told after each batch, so that a crash loses little of it.
void tell_time_spent() {
  static std::mutex mutex;
  static std::map<std::string, double> told;
  const std::scoped_lock lock(mutex);
  for (const auto& [name, seconds] : phase_seconds("driver")) {
    tell_parent("phase", fmt::format("{} {:.6f}", name, seconds - told[name]));
    told[name] = seconds;
  }
}

// Hands out the parent's batches to the threads.
class Inbox {
 public:
  Inbox(const Capabilities& device, std::string bundle)
      : device_(&device), bundle_(std::move(bundle)), catalog_(device) {}

  // Empty at the end of the input. The same capabilities give the same cases as they gave the parent.
  std::vector<Case> next_batch() {
    std::istringstream names(next_line());
    const PhaseTimer timer(Phase::enumerate);
    std::vector<Case> batch;
    for (std::string name; names >> name;) {
      batch.push_back(bundle_.empty() ? catalog_.case_named(name) : replayed_case(read_bundle(bundle_), *device_));
    }
    return batch;
  }

 private:
  std::string next_line() {
    const std::scoped_lock lock(mutex_);
    std::string line;
    std::getline(std::cin, line);
    return line;
  }

  const Capabilities* device_;
  std::string bundle_;
  Catalog catalog_;
  std::mutex mutex_;
};

void run_batches(Inbox& inbox, OpenDevice& device, const RunOptions& options) {
  std::string current;
  CaseRunner runner(device, options,
                    [&](Stage stage) { tell_parent("stage", fmt::format("{} {}", current, static_cast<int>(stage))); });
  for (std::vector<Case> batch = inbox.next_batch(); !batch.empty(); batch = inbox.next_batch()) {
    const Clock::time_point batch_start = Clock::now();
    for (const Case& test : batch) {
      current = test.name;
      tell_parent("begin", current);
      const Clock::time_point start = Clock::now();
      Result result{.name = test.name, .verdict = runner.run(test)};
      if (result.verdict.kind == FailureKind::device_lost) give_up("lost", current + " " + result.verdict.message);
      // Within the last case, so that a crash here has a case to be charged to.
      if (&test == &batch.back()) runner.release_pipeline();
      result.seconds = seconds_since(start);
      if (!runner.changes().empty()) tell_parent("wrote", current + " " + runner.changes());
      tell_parent("result", result_to_json(result));
    }
    if (seconds_since(batch_start) > large_batch_seconds) os::release_free_memory();
    tell_time_spent();
  }
}

void serve_cases(const std::vector<std::string>& arguments) {
  Target target{.source = {arguments.at(1)}, .index = static_cast<uint32_t>(std::stoul(arguments.at(2)))};
  const RunOptions options{.seed = std::stoull(arguments.at(4)),
                           .strict = arguments.at(5) == "true",
                           .validate = arguments.at(6) == "true",
                           .bundle = arguments.at(7)};
  std::ios::sync_with_stdio(false);
  std::string line;
  std::getline(std::cin, line);
  target.capabilities = capabilities_from_json(line, "the parent process");

  OpenDevice device(target, options.validate);
  Inbox inbox(target.capabilities, options.bundle);
  std::vector<std::jthread> threads(std::stoul(arguments.at(3)));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      try {
        run_batches(inbox, device, options);
      } catch (const std::exception& problem) {
        give_up("fatal", problem.what());
      }
    });
  }
  // While all of them wait for the driver to start.
  if (threads.size() > 1) timed(Phase::glslang, warm_up_glslang);
  threads.clear();
  tell_time_spent();
}

}  // namespace

std::vector<std::string> worker_arguments(const Target& target, const RunOptions& options, uint32_t threads) {
  return {"__work",
          target.source.name,
          fmt::to_string(target.index),
          fmt::to_string(threads),
          fmt::to_string(options.seed),
          fmt::to_string(options.strict),
          fmt::to_string(options.validate),
          options.bundle};
}

std::optional<int> serve_as_child(const std::vector<std::string>& arguments) {
  if (arguments.empty() || (arguments[0] != "__work" && arguments[0] != "__list")) return std::nullopt;
  os::become_worker();
  try {
    if (arguments[0] == "__list") serve_listing({arguments.at(1)}, static_cast<uint32_t>(std::stoul(arguments.at(2))));
    serve_cases(arguments);
  } catch (const std::exception& problem) {
    give_up("fatal", problem.what());
  }
  return exit_code::success;
}

}  // namespace coopcheck
