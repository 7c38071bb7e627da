#include "framework/runner/schedule.hpp"

#include <set>

#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::schedule_test {
namespace {

const Capabilities device = device_with({f16_entry, s8_entry});

TEST(Schedule, SlowFamiliesComeFirstAndFamiliesAreMixed) {
  const std::vector<Case> cases =
      Selection(Tier::full, {"kernel.gemm", "khr.load_padded", "khr.store_padded"}).cases_for(device);
  const std::vector<Batch> batches = batches_of(cases);
  const std::vector<Batch> ordered = in_running_order(batches);
  EXPECT_TRUE(std::ranges::is_permutation(ordered, batches));
  const auto family = [](const Batch& batch) { return batch.front()->family->name; };
  EXPECT_TRUE(std::ranges::is_partitioned(ordered, [&](const Batch& x) { return family(x) == "kernel.gemm"; }));
  size_t changes = 0;
  for (size_t i = 1; i < ordered.size(); ++i) changes += family(ordered[i]) != family(ordered[i - 1]) ? 1 : 0;
  EXPECT_GT(changes, ordered.size() / 4);
}

TEST(Schedule, TheSlowestFamiliesComeBeforeTheSlowOnes) {
  const std::vector<Case> cases = Selection(Tier::full, {"kernel.gemm", "khr.size"}).cases_for(device);
  const std::vector<Batch> ordered = in_running_order(batches_of(cases));
  const auto is_size = [](const Batch& batch) { return batch.front()->family->name == "khr.size"; };
  EXPECT_TRUE(is_size(ordered.front()));
  EXPECT_FALSE(is_size(ordered.back()));
  EXPECT_TRUE(std::ranges::is_partitioned(ordered, is_size));
}

TEST(Schedule, ThePoolFitsTheDeviceTheTierAndTheWork) {
  const Identity gpu{.device_type = DeviceType::discrete_gpu};
  const Identity software{.device_type = DeviceType::cpu};
  EXPECT_EQ(pool_for(gpu, {.jobs = 16}, 100), (AgentPool{1, 16, true}));
  EXPECT_EQ(pool_for(gpu, {.jobs = 40}, 100), (AgentPool{3, 14, true}));
  EXPECT_EQ(pool_for(gpu, {.tier = Tier::full, .jobs = 16}, 100), (AgentPool{8, 2}));
  EXPECT_EQ(pool_for(gpu, {.tier = Tier::full, .jobs = 16}, 0), (AgentPool{1, 1}));
  EXPECT_EQ(pool_for(software, {.jobs = 16}, 3), (AgentPool{3, 1}));
  EXPECT_EQ(pool_for(software, {.jobs = 16, .workers = 4}, 100), (AgentPool{4, 4}));
  EXPECT_EQ(pool_for(gpu, {.jobs = 2, .workers = 4}, 100), (AgentPool{2, 1}));
  EXPECT_EQ(pool_for(gpu, {.jobs = 16, .workers = 1}, 100), (AgentPool{1, 16}));
}

TEST(Schedule, OnlyAFamilyThatStallsRunsInTheExtraAgentAndNoTwoJobsShareAThread) {
  const Case stalling = Selection(Tier::quick, {"khr.creation"}).cases_for(device).front();
  const Case usual = Selection(Tier::quick, {"khr.mul_add"}).cases_for(device).front();
  std::set<AgentThread> taken;
  for (uint32_t job = 0; job < 40; ++job) {
    const AgentThread aside = thread_for({3, 14, true}, job, stalling);
    const AgentThread own = thread_for({3, 14, true}, job, usual);
    EXPECT_EQ(aside.agent, 3);
    EXPECT_LT(own.agent, 3);
    EXPECT_EQ(thread_for({3, 14}, job, stalling), own);
    taken.insert({aside, own});
  }
  EXPECT_EQ(taken.size(), 80);
}

}  // namespace
}  // namespace coopcheck::schedule_test
