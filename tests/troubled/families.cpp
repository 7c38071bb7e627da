#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "cases/support/transfer.hpp"
#include "framework/agent/api.hpp"

namespace coopcheck {
namespace {

// Families that misbehave on purpose. With the real command line they make a program for testing the supervisor.
// A query runs where a driver would, so what it does is charged to the driver.

Verdict pass(const PhysicalDevice& /*device*/) { return {}; }

Verdict crash(const PhysicalDevice& /*device*/) {
  std::ofstream("crashes", std::ios::app).put('x').flush();
  std::fputs("last words of the driver\n", stderr);
  std::abort();
}

Verdict get_killed(const PhysicalDevice& /*device*/) { return error_verdict(std::to_string(std::raise(SIGKILL))); }

Verdict hang(const PhysicalDevice& /*device*/) {
  std::this_thread::sleep_for(std::chrono::minutes(10));
  return {};
}

Verdict lose_device(const PhysicalDevice& /*device*/) { throw DeviceLost("the device was lost"); }

Verdict crash_once(const PhysicalDevice& device) {
  if (std::ifstream("crashed")) return {};
  std::ofstream("crashed").put('1').flush();
  return crash(device);
}

Verdict chatter(const PhysicalDevice& /*device*/) {
  std::puts("result this is no result\n[ VUID-0 ] nor this");
  std::fflush(stdout);
  return {};
}

// Sends the run the signal that TROUBLE_SIGNAL names, at a known point, and leaves the worker's id in a file.
Verdict interrupt(const PhysicalDevice& device) {
  const char* const number = std::getenv("TROUBLE_SIGNAL");
  if (number == nullptr) return {};
  std::ofstream("worker") << getpid();
  // Until the result before this one is on disk.
  while (std::ifstream("results/results.jsonl").get() == EOF)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  kill(getppid(), std::stoi(number));
  return hang(device);
}

Verdict warn(const PhysicalDevice& /*device*/) { return {.warning = "a little imprecise"}; }

Verdict differ(const PhysicalDevice& /*device*/) { return mismatch("out[0] differs"); }

template <auto trouble>
void among_innocents(const Capabilities& /*device*/, Cases& cases) {
  cases.add_query({{"turn", "before"}}, pass);
  cases.add_query({{"turn", "culprit"}}, trouble);
  cases.add_query({{"turn", "after"}}, pass);
}

constexpr FamilyTraits traits{.rule = "a rule"};
const Family crashing{"trouble.crash", traits, among_innocents<crash>};
const Family killed{"trouble.killed", traits, among_innocents<get_killed>};
const Family hanging{"trouble.hang", traits, among_innocents<hang>};
const Family losing{"trouble.lost", traits, among_innocents<lose_device>};
const Family flaky{"trouble.once", traits, among_innocents<crash_once>};
const Family chatty{"trouble.chatter", traits, among_innocents<chatter>};
const Family interrupting{"trouble.interrupt", traits, among_innocents<interrupt>};
const Family warning{"trouble.warning", traits, among_innocents<warn>};
const Family differing{"trouble.mismatch", traits, among_innocents<differ>};

// Mistakes of the suite itself.
void enumerate_mistakes(const Capabilities& device, Cases& cases) {
  const Entry entry = device.entries.front();
  const Pipeline pipeline = multiply_pipeline(device, entry);
  const auto good = [=](Random& random) { return multiply_dispatch(entry, structure_multiply(entry, random)); };
  cases.add({{"mistake", "none"}}, pipeline, good);
  cases.add({{"mistake", "crash"}}, pipeline, [](Random&) -> Dispatch { std::abort(); });
  cases.add({{"mistake", "bad_shader"}}, Pipeline(pipeline).define("A_T", "nonsense"), good);
  cases.add({{"mistake", "misaligned_descriptor"}}, pipeline, [=](Random& random) {
    Dispatch dispatch = good(random);
    dispatch.buffers[0].descriptor_offset = device.limits.min_storage_buffer_offset_alignment / 2;
    return dispatch;
  });
}

const Family mistakes{"trouble.mistake", traits, enumerate_mistakes};

// Loads and stores whose shader gets another stride than the case expects, as if the driver had its own idea of it.
void enumerate_strides(const Capabilities& device, Cases& cases) {
  for (const Direction direction : {Direction::load, Direction::store}) {
    const Transfer transfer{direction, {Component::f32, Use::accumulator, 8, 8}, Layout::column_major};
    Cases honest(mistakes, device);
    add_transfers(device, honest, transfer, {{"pad4", 0, 48, 256}});
    const Case test = std::move(honest).finish().front();
    for (const uint32_t stride : {8, 12, 16}) {
      cases.add({{"direction", direction}, {"stride", numbered("stride", stride)}}, *test.pipeline,
                [=](Random& random) {
                  Dispatch dispatch = test.prepare(random);
                  write_bits(dispatch.push_constants, 12, 4, stride);
                  return dispatch;
                });
    }
  }
}

const Family strides{"trouble.stride", traits, enumerate_strides};

}  // namespace
}  // namespace coopcheck
