#include <csignal>
#include <fstream>
#include <thread>

#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "framework/vulkan/api.hpp"

namespace coopcheck {
namespace {

// Families that misbehave on purpose. With the real command line they make a program for testing the supervisor.
// A query runs where a driver would, so what it does is charged to the driver.

Verdict pass(const PhysicalDevice& /*device*/) { return {}; }

Verdict crash(const PhysicalDevice& /*device*/) {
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
  std::puts("result this is no result");
  std::fflush(stdout);
  return {};
}

Verdict warn(const PhysicalDevice& /*device*/) { return {.warning = "a little imprecise"}; }

Verdict differ(const PhysicalDevice& /*device*/) { return mismatch("out[0] differs"); }

template <auto trouble>
void among_innocents(const Capabilities& /*device*/, Cases& cases) {
  cases.add_query({"before"}, pass);
  cases.add_query({"culprit"}, trouble);
  cases.add_query({"after"}, pass);
}

constexpr FamilyTraits traits{.rule = "a rule"};
const Family crashing{"trouble.crash", traits, among_innocents<crash>};
const Family killed{"trouble.killed", traits, among_innocents<get_killed>};
const Family hanging{"trouble.hang", traits, among_innocents<hang>};
const Family losing{"trouble.lost", traits, among_innocents<lose_device>};
const Family flaky{"trouble.once", traits, among_innocents<crash_once>};
const Family chatty{"trouble.chatter", traits, among_innocents<chatter>};
const Family warning{"trouble.warning", traits, among_innocents<warn>};
const Family differing{"trouble.mismatch", traits, among_innocents<differ>};

// Mistakes of the suite itself.
void enumerate_mistakes(const Capabilities& device, Cases& cases) {
  const Entry entry = device.entries.front();
  const Pipeline pipeline = multiply_pipeline(device, entry);
  const auto good = [=](Random& random) { return multiply_dispatch(entry, structure_multiply(entry, random)); };
  cases.add({"none"}, pipeline, good);
  cases.add({"crash"}, pipeline, [](Random&) -> Dispatch { std::abort(); });
  cases.add({"bad_shader"}, Pipeline(pipeline).define("A_T", "nonsense"), good);
  cases.add({"misaligned_descriptor"}, pipeline, [=](Random& random) {
    Dispatch dispatch = good(random);
    dispatch.buffers[0].descriptor_offset = device.limits.min_storage_buffer_offset_alignment / 2;
    return dispatch;
  });
}

const Family mistakes{"trouble.mistake", traits, enumerate_mistakes};

}  // namespace
}  // namespace coopcheck
