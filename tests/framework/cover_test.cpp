#include "framework/model/cover.hpp"

#include <set>

#include "framework/model/device/random.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::cover_test {
namespace {

using testing::ElementsAre;

std::vector<bool> taken_of(const std::vector<Offer>& offers, double price, std::vector<bool> taken = {}) {
  taken.resize(offers.size());
  take_offers(offers, price, taken);
  return taken;
}

TEST(Cover, TwoCheapOffersBeatACostlyOneThatShowsAsMuch) {
  EXPECT_THAT(taken_of({{{0, 1}, 3}, {{0}, 1}, {{1}, 1}}, any_price), ElementsAre(false, true, true));
  EXPECT_THAT(taken_of({{{0, 1}, 1.5}, {{0}, 1}, {{1}, 1}}, any_price), ElementsAre(true, false, false));
}

TEST(Cover, ThePriceIsForEachNewThing) {
  const std::vector<Offer> offers{{{0, 1, 2}, 6}, {{2, 3}, 4}};
  EXPECT_THAT(taken_of(offers, 1.9), ElementsAre(false, false));
  EXPECT_THAT(taken_of(offers, 2), ElementsAre(true, false));
  EXPECT_THAT(taken_of(offers, 4), ElementsAre(true, true));
}

TEST(Cover, WhatWasTakenBeforeStaysAndCounts) {
  EXPECT_THAT(taken_of({{{0}, 100}, {{0}, 1}, {{0, 1}, 1}}, any_price, {true}), ElementsAre(true, false, true));
}

TEST(Cover, AtAnyPriceAllIsShownAndNoOfferIsNeedless) {
  Random random("cover", 1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Offer> offers(12);
    std::set<uint64_t> all;
    for (Offer& offer : offers) {
      offer.cost = 1 + random.below(9);
      for (uint32_t thing = 0; thing < 15; ++thing) {
        if (random.below(4) == 0) offer.shows.push_back(thing), all.insert(thing);
      }
    }
    const std::vector<bool> taken = taken_of(offers, any_price);
    const auto shown_without = [&](size_t left_out) {
      std::set<uint64_t> shown;
      for (size_t i = 0; i < offers.size(); ++i) {
        if (taken[i] && i != left_out) shown.insert(offers[i].shows.begin(), offers[i].shows.end());
      }
      return shown;
    };
    ASSERT_EQ(shown_without(offers.size()), all);
    for (size_t i = 0; i < offers.size(); ++i) ASSERT_EQ(shown_without(i) != all, taken[i]);
  }
}

}  // namespace
}  // namespace coopcheck::cover_test
