#include "cli/run/progress.hpp"

#include <fmt/format.h>

#include "framework/files/text.hpp"
#include "framework/os/os.hpp"
#include "framework/select/shard.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
// The summary groups the rest.
constexpr size_t most_announced = 20;

// In ordinary pipelines. The slow ones come first, so without this the first estimates would be far too long.
size_t pipeline_weight(const Case& test) { return test.family->traits.slow ? 5 : 1; }

}  // namespace

Progress::Progress(std::string device, const std::vector<Batch>& batches)
    : device_(std::move(device)), terminal_(os::stderr_is_terminal()) {
  for (const Batch& batch : batches) {
    cases_ += batch.size();
    whole_cost_ += cost_of(batch.size(), pipeline_weight(*batch.front()));
  }
  print_line(fmt::format("{}: running {} case{}", device_, cases_, cases_ == 1 ? "" : "s"));
}

Progress::~Progress() {
  if (terminal_) std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
}

void Progress::count(const Case& test, const Result& result) {
  ++finished_;
  cost_done_ += cost_of(1, pipelines_seen_.insert(test.pipeline.get()).second ? pipeline_weight(test) : 0);
  if (result.expected || ++unexpected_ > most_announced) return;
  print_line(fmt::format("{}: unexpected {}: {}", device_, name_of(result.verdict.status), result.name));
}

void Progress::announce(const Loss& loss) {
  if (!announced_.insert(loss.ended).second || announced_.size() > most_announced) return;
  const std::string suspect = loss.in_flight.empty() ? "" : fmt::format("; trying {} alone", *loss.in_flight.begin());
  print_line(fmt::format("{}: {}{}", device_, printable_line(split(loss.verdict.message, '\n').front()), suspect));
}

void Progress::tick() {
  if (seconds_since(last_shown_) < (terminal_ ? 0.1 : 10)) return;
  last_shown_ = Clock::now();
  if (terminal_) {
    fmt::print(stderr, "{}{}", erase_line, status());
  } else {
    print_line(device_ + ": " + status());
  }
}

std::string Progress::status() const {
  const double done = static_cast<double>(cost_done_) / static_cast<double>(whole_cost_);
  std::string text = fmt::format("{} of {} cases, {} unexpected", finished_, cases_, unexpected_);
  if (done > 0.02) text += fmt::format(", about {:.0f} s left", seconds_since(start_) * (1 - done) / done);
  return text;
}

void Progress::print_line(const std::string& line) const {
  fmt::print(stderr, "{}{}\n", terminal_ ? erase_line : "", line);
}

}  // namespace coopcheck
