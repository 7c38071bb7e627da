#include "framework/model/cover.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace coopcheck {
namespace {

// How many taken offers show each thing.
class Tally {
 public:
  void add(const Offer& offer) {
    for (const uint64_t thing : offer.shows) ++counts_[thing];
  }
  void remove(const Offer& offer) {
    for (const uint64_t thing : offer.shows) {
      if (--counts_[thing] == 0) counts_.erase(thing);
    }
  }
  // What the offer would cost for each thing that it adds; `any_price` if it adds nothing.
  [[nodiscard]] double price_of(const Offer& offer) const {
    const auto added = std::ranges::count_if(offer.shows, [&](uint64_t thing) { return !counts_.contains(thing); });
    return added == 0 ? any_price : offer.cost / static_cast<double>(added);
  }

 private:
  std::unordered_map<uint64_t, uint32_t> counts_;
};

}  // namespace

void take_offers(const std::vector<Offer>& offers, double price, std::vector<bool>& taken) {
  const auto is_worth = [&](double asked) { return asked != any_price && asked <= price; };
  Tally tally;
  using Bid = std::pair<double, size_t>;
  std::priority_queue<Bid, std::vector<Bid>, std::greater<>> bids;
  for (size_t i = 0; i < offers.size(); ++i) {
    if (taken[i]) tally.add(offers[i]);
    if (!taken[i]) bids.emplace(0, i);
  }

  // An offer's price can only rise, so a stale one is counted again when it reaches the top.
  std::vector<size_t> chosen;
  while (!bids.empty()) {
    const auto [counted, i] = bids.top();
    bids.pop();
    const double asked = tally.price_of(offers[i]);
    if (!is_worth(asked)) continue;
    if (asked > counted) {
      bids.emplace(asked, i);
    } else {
      tally.add(offers[i]);
      chosen.push_back(i);
    }
  }

  // Later choices may have made an early one needless. The costliest go first.
  std::ranges::stable_sort(chosen, std::greater{}, [&](size_t i) { return offers[i].cost; });
  for (const size_t i : chosen) {
    tally.remove(offers[i]);
    taken[i] = is_worth(tally.price_of(offers[i]));
    if (taken[i]) tally.add(offers[i]);
  }
}

}  // namespace coopcheck
