#include "cases/generated/campaign.hpp"

#include <algorithm>

#include "cases/generated/contents.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/shrink.hpp"

namespace coopcheck::generator {
namespace {

// What must stay the same while a program is reduced. A crash's first line has the signal and the driver's step.
std::string symptom_of(const Verdict& verdict) {
  if (verdict.kind == FailureKind::crash) return verdict.message.substr(0, verdict.message.find('\n'));
  return std::string(name_of(verdict.status)).append(name_of(verdict.kind));
}

struct Failure {
  Specimen specimen;
  Verdict verdict;
};

class Explorer {
 public:
  Explorer(const Capabilities& device, const Campaign& campaign)
      : device_(&device), campaign_(&campaign), entries_(usable_entries(device)) {}

  CampaignResult run() && {
    for (Failure& failure : failures_among(campaign_->given)) triage(std::move(failure), true);
    uint64_t drawn = 0;
    while (drawn < campaign_->count && !past(campaign_->seconds)) {
      std::vector<Specimen> specimens;
      for (; drawn < campaign_->count && specimens.size() < campaign_->round; ++drawn) {
        const uint64_t seed = campaign_->first_seed + drawn;
        specimens.push_back(specimen_of(*device_, entries_[seed % entries_.size()], seed));
      }
      for (Failure& failure : failures_among(specimens)) triage(std::move(failure), false);
    }
    result_.next_seed = campaign_->first_seed + drawn;
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool past(double seconds) const {
    return campaign_->interrupted() || campaign_->elapsed_seconds() >= seconds;
  }

  std::vector<Failure> failures_among(std::span<const Specimen> specimens) {
    std::vector<Case> cases;
    for (const Specimen& specimen : specimens) cases.push_back(case_of(*device_, specimen));
    std::vector<Failure> failures;
    const auto hear = [&](const Case* test, const Verdict& verdict) {
      if (test == nullptr) return result_.unattributed.push_back(verdict);
      ++result_.programs;
      if (verdict.status != Status::pass) failures.push_back({specimens[test - cases.data()], verdict});
    };
    campaign_->run_many(cases, hear, [&] { return past(campaign_->seconds); });
    return failures;
  }

  Finding reduce(Failure failure) {
    const std::string symptom = symptom_of(failure.verdict);
    const WantsToStop out_of_grace = [&] { return past(campaign_->seconds + campaign_->grace_seconds); };
    const auto still_fails = [&](const Specimen& candidate) -> std::optional<bool> {
      const std::optional<Verdict> verdict = campaign_->run_one(case_of(*device_, candidate), out_of_grace);
      if (!verdict) return std::nullopt;
      if (symptom_of(*verdict) != symptom) return false;
      failure.verdict = *verdict;
      return true;
    };
    Shrunk shrunk = shrink(*device_, std::move(failure.specimen), still_fails);
    std::set<std::string_view> constructs = contents_of(shrunk.specimen.program).constructs;
    return {std::move(shrunk.specimen), std::move(failure.verdict), shrunk.minimal, std::move(constructs)};
  }

  // A failure that a known finding would explain may still be another fault. So such failures are reduced too, but
  // only within a quarter of the time.
  void triage(Failure failure, bool always_reduce) {
    const std::string name = case_of(*device_, failure.specimen).name;
    const std::string symptom = symptom_of(failure.verdict);
    const std::set<std::string_view> constructs = contents_of(failure.specimen.program).constructs;
    const auto explaining = std::ranges::find_if(result_.findings, [&](const Finding& known) {
      return symptom_of(known.verdict) == symptom && std::ranges::includes(constructs, known.constructs);
    });
    const bool explained = !always_reduce && explaining != result_.findings.end();
    const double start = campaign_->elapsed_seconds();
    const bool spare_time = start < campaign_->seconds && 4 * (seconds_reducing_ + last_reduction_) < start;
    if (explained && !spare_time) return explaining->alike.push_back(name);

    Finding finding = reduce(std::move(failure));
    last_reduction_ = campaign_->elapsed_seconds() - start;
    if (explained) seconds_reducing_ += last_reduction_;
    if (explained && !finding.minimal) return explaining->alike.push_back(name);
    const auto same = std::ranges::find_if(result_.findings, [&](const Finding& known) {
      return symptom_of(known.verdict) == symptom && known.constructs == finding.constructs;
    });
    if (same != result_.findings.end()) return same->reduced_from.push_back(name);
    finding.reduced_from.push_back(name);
    campaign_->on_new_finding(result_.findings.emplace_back(std::move(finding)));
  }

  const Capabilities* device_;
  const Campaign* campaign_;
  std::vector<Entry> entries_;
  CampaignResult result_;
  double seconds_reducing_ = 0;  // Failures that were explained.
  double last_reduction_ = 0;    // In seconds, as a guess at the next.
};

}  // namespace

CampaignResult explore(const Capabilities& device, const Campaign& campaign) {
  return Explorer(device, campaign).run();
}

}  // namespace coopcheck::generator
