#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/device/entry_query.hpp"
#include "trouble.hpp"

namespace coopcheck {
namespace {

// Families that misbehave on purpose. With the real command line and the agent beside this file, they make a program
// for testing the runner on a real driver.

Verdict pass(const PhysicalDevice& /*device*/) { return {}; }

template <Trouble trouble>
Verdict cause(const PhysicalDevice& device) {
  static_cast<void>(device.list({.count = static_cast<uint32_t>(trouble)}));
  return {};
}

Verdict warn(const PhysicalDevice& /*device*/) { return {.warning = "a little imprecise"}; }

Verdict differ(const PhysicalDevice& /*device*/) { return mismatch("out[0] differs"); }

template <auto trouble>
void among_innocents(const Capabilities& /*device*/, Cases& cases) {
  cases.add_query({{"turn", "before"}}, pass);
  cases.add_query({{"turn", "culprit"}}, trouble);
  cases.add_query({{"turn", "after"}}, pass);
}

constexpr FamilyTraits traits{.rule = "khr.query.enumerate"};
const Family crashing{"trouble.crash", traits, among_innocents<cause<Trouble::crash>>};
const Family killed{"trouble.killed", traits, among_innocents<cause<Trouble::get_killed>>};
const Family hanging{"trouble.hang", traits, among_innocents<cause<Trouble::hang>>};
const Family losing{"trouble.lost", traits, among_innocents<cause<Trouble::lose_device>>};
const Family flaky{"trouble.once", traits, among_innocents<cause<Trouble::crash_once>>};
const Family chatty{"trouble.chatter", traits, among_innocents<cause<Trouble::chatter>>};
const Family interrupting{"trouble.interrupt", traits, among_innocents<cause<Trouble::interrupt>>};
const Family warning{"trouble.warning", traits, among_innocents<warn>};
const Family differing{"trouble.mismatch", traits, among_innocents<differ>};

// Mistakes of the suite itself.
void enumerate_mistakes(const Capabilities& device, Cases& cases) {
  const Entry entry = device.entries.front();
  const Pipeline pipeline = multiply_pipeline(device, entry);
  const auto good = [=](Random& random) { return multiply_dispatch(entry, structure_multiply(entry, random)); };
  cases.add({{"mistake", "none"}}, pipeline, good);
  cases.add({{"mistake", "bad_shader"}}, Pipeline(pipeline).define("A_T", "nonsense"), good);
  cases.add({{"mistake", "misaligned_descriptor"}}, pipeline, [=](Random& random) {
    Dispatch dispatch = good(random);
    dispatch.buffers[0].descriptor_offset = device.limits.min_storage_buffer_offset_alignment / 2;
    return dispatch;
  });
}

void enumerate_own_crash(const Capabilities& device, Cases& cases) {
  cases.add({{"role", "culprit"}}, multiply_pipeline(device, device.entries.front()),
            [](Random&) -> Dispatch { std::abort(); });
}

const Family own_crash{"trouble.own_crash", traits, enumerate_own_crash};
const Family mistakes{"trouble.mistake", traits, enumerate_mistakes};

// Loads and stores whose shader gets another stride than the case expects, as if the driver had its own idea of it.
void enumerate_strides(const Capabilities& device, Cases& cases) {
  for (const Direction direction : {Direction::load, Direction::store}) {
    const Transfer transfer{direction, {Component::f32, Use::accumulator, 8, 8}, Layout::column_major};
    Cases honest(mistakes, device, Tier::full, nullptr);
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
