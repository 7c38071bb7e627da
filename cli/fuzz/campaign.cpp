#include "cli/fuzz/campaign.hpp"

#include <atomic>
#include <mutex>

#include "cases/generated/generate.hpp"
#include "cases/generated/recipe.hpp"

namespace coopcheck::generator {
namespace {

// A failure that a finding would explain may still be another fault. So the first few of those are reduced too, and
// more of them within this share of the workers' time.
constexpr size_t always_reduced = 3;
constexpr double share_for_explained = 0.05;

bool explains(const Finding& finding, const Cause& cause) {
  return std::ranges::any_of(finding.causes, [&](const Cause& own) { return covers(own, cause); });
}

void append(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

// Those that need the least come first, and take in all that they explain.
std::vector<Finding> grouped(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {},
                           [](const Finding& x) { return std::pair(!x.minimal, x.causes[0].constructs.size()); });
  std::vector<Finding> groups;
  for (Finding& finding : findings) {
    const std::string_view frames = finding.verdict.crash_site;
    const auto group = std::ranges::find_if(groups, [&](const Finding& each) {
      return explains(each, finding.causes[0]) || (!frames.empty() && frames == each.verdict.crash_site);
    });
    if (group == groups.end()) {
      groups.push_back(std::move(finding));
      continue;
    }
    if (!explains(*group, finding.causes[0])) append(group->causes, finding.causes);
    append(group->reduced_from, finding.reduced_from);
    append(group->alike, finding.alike);
  }
  return groups;
}

// Each worker draws, runs and reduces by itself, so none waits for another.
class Explorer {
 public:
  Explorer(const Capabilities& device, const Campaign& campaign)
      : device_(&device), campaign_(&campaign), entries_(usable_entries(device)) {}

  CampaignResult run() && {
    // A program that is still running may be a hang, so it is cut off only if the campaign has failed in any event.
    campaign_->run_workers([&](const RunOne& run_one) { work(run_one); },
                           [&] { return is_sure_to_fail_ && is_out_of_time(); });
    result_.next_seed = std::min(campaign_->first_seed + drawn_, first_cut_off_);
    result_.findings = grouped(std::move(result_.findings));
    for (Finding& finding : result_.findings) {
      if (!has_known_cause(finding, true)) continue;
      // A driver that refuses or skips everything shows the symptom in every program, and at last in plain moves.
      finding.is_known = any_run_passed_ && has_known_cause(finding, 2 * passed_ > result_.programs);
      result_.excuses_refused = result_.excuses_refused || !finding.is_known;
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool past(double seconds) const { return campaign_->elapsed_seconds() >= seconds; }

  [[nodiscard]] bool is_out_of_time() const { return past(campaign_->seconds + campaign_->grace_seconds); }

  [[nodiscard]] bool has_known_cause(const Finding& finding, bool counts_plain_moves) const {
    return finding.verdict.status == Status::fail && std::ranges::any_of(campaign_->known, [&](const Cause& known) {
             return (counts_plain_moves || !known.constructs.empty()) &&
                    std::ranges::any_of(finding.causes, [&](const Cause& own) { return covers(known, own); });
           });
  }

  [[nodiscard]] NamedProgram drawn(uint64_t seed) const {
    const Recipe recipe = drawn_recipe(*device_, entries_[seed % entries_.size()], seed, campaign_->kinds);
    const std::vector<Entry> entries = usable_entries(*device_, recipe.kind);
    const Entry& entry = entries[seed % entries.size()];
    const NamedProgram named = program_from_seed(*device_, entry, seed, recipe);
    return is_sound(named.program, *device_) ? named : program_from_seed(*device_, entry, seed, {Kind::shaped});
  }

  void work(const RunOne& run_one) {
    while (true) {
      std::unique_lock lock(mutex_);
      const size_t given = given_++;
      const bool is_given = given < campaign_->given.size();
      if (!is_given && (drawn_ == campaign_->count || past(campaign_->seconds))) return;
      const uint64_t seed = is_given ? 0 : campaign_->first_seed + drawn_++;
      lock.unlock();
      const NamedProgram named = is_given ? campaign_->given[given] : drawn(seed);
      const Case test = case_of(*device_, named);
      const std::optional<Verdict> verdict = run_one(test);
      if (verdict && verdict->status != Status::pass && verdict->status != Status::disputed)
        triage({.reduced = named, .verdict = *verdict, .reduced_from = {test.name}}, is_given, run_one);
      lock.lock();
      if (!verdict) {
        if (!is_given) first_cut_off_ = std::min(first_cut_off_, seed);
        return;
      }
      ++result_.programs;
      if (verdict->status == Status::disputed) ++result_.disputed;
      if (verdict->status == Status::pass) ++passed_, any_run_passed_ = true;
    }
  }

  void reduce(Finding& finding, const RunOne& run_one) {
    const std::string symptom = symptom_of(finding.verdict);
    Verdict latest = finding.verdict;
    const auto still_fails = [&](const NamedProgram& candidate) -> std::optional<bool> {
      const std::optional<Verdict> verdict = is_out_of_time() ? std::nullopt : run_one(case_of(*device_, candidate));
      if (!verdict) return std::nullopt;
      if (verdict->status == Status::pass) any_run_passed_ = true;
      if (symptom_of(*verdict) != symptom) return false;
      latest = *verdict;
      return true;
    };
    Shrunk shrunk = shrink(*device_, std::move(finding.reduced), still_fails);
    finding.reduced = std::move(shrunk.named);
    finding.minimal = shrunk.minimal;
    finding.verdict = latest;
    finding.causes = {shrunk.minimal ? cause_of(finding.reduced, symptom, still_fails)
                                     : widest_cause(finding.reduced.program, symptom)};
  }

  // An index, since other workers add to the list.
  [[nodiscard]] std::optional<size_t> explanation_of(const Cause& cause) const {
    const std::vector<Finding>& all = result_.findings;
    const auto found = std::ranges::find_if(all, [&](const Finding& x) { return explains(x, cause); });
    return found == all.end() ? std::nullopt : std::optional<size_t>(found - all.begin());
  }

  void triage(Finding finding, bool is_given, const RunOne& run_one) {
    const std::string name = finding.reduced_from[0];
    const Cause widest = widest_cause(finding.reduced.program, symptom_of(finding.verdict));
    std::unique_lock lock(mutex_);
    const std::optional<size_t> explained = is_given ? std::nullopt : explanation_of(widest);
    const double start = campaign_->elapsed_seconds();
    // Until it is over, a reduction counts as if it were as long as the last.
    const double guess = explained ? last_reduction_ : 0;
    if (explained) {
      const bool has_time = seconds_reducing_ + guess < share_for_explained * campaign_->workers * start;
      const bool is_early = explained_reductions_ < always_reduced;
      if (past(campaign_->seconds) || (!has_time && !is_early))
        return result_.findings[*explained].alike.push_back(name);
      ++explained_reductions_;
      seconds_reducing_ += guess;
    }
    lock.unlock();
    reduce(finding, run_one);
    lock.lock();
    last_reduction_ = campaign_->elapsed_seconds() - start;
    if (explained) seconds_reducing_ += last_reduction_ - guess;

    if (const std::optional<size_t> same = explanation_of(finding.causes[0]); same && !is_given) {
      Finding& earlier = result_.findings[*same];
      return (finding.minimal ? earlier.reduced_from : earlier.alike).push_back(name);
    }
    // A crash may yet be grouped with a known one.
    if (!has_known_cause(finding, true) && finding.verdict.kind != FailureKind::crash) is_sure_to_fail_ = true;
    campaign_->on_new_finding(result_.findings.emplace_back(std::move(finding)));
  }

  const Capabilities* device_;
  const Campaign* campaign_;
  std::vector<Entry> entries_;
  std::atomic<bool> is_sure_to_fail_ = false;
  std::atomic<bool> any_run_passed_ = false;  // Also while reducing.
  std::mutex mutex_;                          // For all that follows.
  CampaignResult result_;
  size_t given_ = 0;
  uint64_t drawn_ = 0;
  uint64_t passed_ = 0;
  uint64_t first_cut_off_ = UINT64_MAX;
  size_t explained_reductions_ = 0;
  double seconds_reducing_ = 0;  // Failures that were explained.
  double last_reduction_ = 0;    // In seconds.
};

}  // namespace

CampaignResult explore(const Capabilities& device, const Campaign& campaign) {
  return Explorer(device, campaign).run();
}

}  // namespace coopcheck::generator
