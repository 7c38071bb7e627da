#include <numeric>
#include <span>

#include "cases/support/family.hpp"
#include "cases/support/workload.hpp"

namespace coopcheck {
namespace {

using Words = std::span<const uint32_t>;

// What one invocation can see as it calls `company` in the shader.
struct Invocation {
  uint32_t x = 0;
  uint32_t self = 0;
  uint32_t lane = 0;
  Words workgroup;
  Words subgroup;
  Words input;
  bool is_second_call = false;
};

struct Company {
  std::string_view name;
  uint32_t (*twin)(const Invocation&);
  FeatureSet features;
  uint32_t subgroup_operations = 0;  // VkSubgroupFeatureFlags
};

uint32_t sum(Words values) { return std::accumulate(values.begin(), values.end(), 0U); }
uint32_t count_with(Words values, uint32_t modulus, uint32_t remainder) {
  return static_cast<uint32_t>(std::ranges::count_if(values, [=](uint32_t x) { return x % modulus == remainder; }));
}
uint32_t looked_up(const Invocation& me) { return me.x + me.input[me.x % me.input.size()]; }

uint32_t looped(const Invocation& me) {
  uint32_t x = me.x;
  for (uint32_t left = x % 8; left > 0; --left) x = (3 * x) + left;
  return x;
}

uint32_t squares(uint32_t x, uint32_t y) { return (x * x) + (y * y); }
uint32_t weighted_bytes(uint32_t x) {
  return (x % 256) + (2 * (x / 256 % 256)) + (3 * (x / 65536 % 256)) + (4 * (x >> 24U));
}

using Me = const Invocation&;
constexpr std::array companies{
    Company{"subgroup_scan", [](Me me) { return sum(me.subgroup.first(me.lane + 1)); }, {}, 0x4},
    Company{"subgroup_shuffle", [](Me me) { return (3 * me.x) + me.subgroup.rbegin()[me.lane]; }, {}, 0x10},
    Company{"subgroup_ballot", [](Me me) { return me.x + count_with(me.subgroup, 2, 1); }, {}, 0x8},
    Company{"subgroup_vote", [](Me me) { return me.x + (count_with(me.subgroup, 32, 0) > 0 ? 1 : 2); }, {}, 0x2},
    Company{"subgroup_cluster",
            [](Me me) { return me.x + std::ranges::max(me.subgroup.subspan(me.lane & ~3U, 4)); },
            {},
            0x40},
    Company{"subgroup_quad", [](Me me) { return (3 * me.x) + me.subgroup[me.lane ^ 3U]; }, {}, 0x80},
    Company{"shared_exchange", [](Me me) { return (3 * me.x) + me.workgroup.rbegin()[me.self]; }},
    Company{"uneven_barriers",
            [](Me me) { return me.self == me.lane ? me.x : (3 * me.x) + me.subgroup.rbegin()[me.lane]; }},
    Company{"shared_atomic", [](Me me) { return me.x + sum(me.workgroup); }},
    Company{"shared_zeroed",
            [](Me me) { return (me.is_second_call ? me.input[me.self] : 0) + me.x - (me.x / 2); },
            {Feature::zero_initialize_workgroup_memory}},
    Company{"buffer_atomic", [](Me me) { return me.x ^ (me.x >> 3U); }},
    Company{"buffer_address", looked_up, {Feature::buffer_device_address}},
    Company{"divergent_branch", [](Me me) { return me.x % 2 == 1 ? looked_up(me) : me.x; }},
    Company{"divergent_loop", looped},
    Company{"local_array", [](Me me) { return me.x + (me.x * (((me.x / 256 % 48) + 48 - (me.x % 48)) % 48)); }},
    Company{"int8", [](Me me) { return me.x + (me.x * (me.x >> 8U) % 256); }, {Feature::shader_int8}},
    Company{"int16", [](Me me) { return me.x + (me.x * (me.x >> 16U) % 65536); }, {Feature::shader_int16}},
    Company{"int64",
            [](Me me) { return me.x + static_cast<uint32_t>(uint64_t{me.x} * me.x >> 32U); },
            {Feature::shader_int64}},
    Company{"float16", [](Me me) { return me.x + squares(me.x % 32, me.x / 32 % 32); }, {Feature::shader_float16}},
    Company{"float64", [](Me me) { return me.x + ((me.x % 2048) * (me.x / 2048 % 2048)); }, {Feature::shader_float64}},
    Company{"dot_product", [](Me me) { return me.x + weighted_bytes(me.x); }, {Feature::integer_dot_product}},
};

std::vector<uint32_t> after_company(const Company& company, const std::vector<uint32_t>& input,
                                    uint32_t subgroup_size) {
  std::vector<uint32_t> values = input;
  for (const bool is_second_call : {false, true}) {
    const std::vector<uint32_t> before = values;
    for (uint32_t self = 0; self < values.size(); ++self) {
      const uint32_t lane = self % subgroup_size;
      values[self] = company.twin(
          {before[self], self, lane, before, Words(before).subspan(self - lane, subgroup_size), input, is_second_call});
    }
  }
  return values;
}

void add_company(const Capabilities& device, Cases& cases, const Company& company, const Entry& entry, Work work) {
  Pipeline pipeline = workload_pipeline(device, "khr/company.comp", entry, work)
                          .define(macro_of(company.name))
                          .require(company.features);
  const uint32_t instances = hold_instances(pipeline, device, entry.scope, 2);
  const uint32_t subgroup_size = device.limits.subgroup_size;
  const bool by_address = company.features.has(Feature::buffer_device_address);
  cases.add({company.name, work, entry}, pipeline, [=](Random& random) {
    std::vector<uint32_t> values(std::max(entry.invocations, instances * subgroup_size));
    for (uint32_t& value : values) value = static_cast<uint32_t>(random.bits());
    Dispatch dispatch{.buffers = workload_buffers(entry, work, instances, random)};
    dispatch.buffers.push_back({.name = "words_in", .bytes = words({values.begin(), values.end()})});
    dispatch.buffers.push_back(word_output("words_out", after_company(company, values, subgroup_size)));
    if (by_address) dispatch.addresses = {{0, 4}};
    return dispatch;
  });
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Company& company : companies) {
    const uint32_t operations = company.subgroup_operations;
    if ((operations & ~device.limits.subgroup_supported_operations) != 0) continue;
    if (operations != 0 && device.limits.subgroup_size < 4) continue;
    std::vector<Entry> entries = distinct_entries(device);
    // A shader with 64-bit matrices is compiled with a spare type standing in, which these might take.
    std::erase_if(entries, [&](const Entry& entry) {
      return !company.features.empty() &&
             std::ranges::count(std::array{entry.a, entry.b, entry.c, entry.result}, 8U, bytes_of) > 0;
    });
    for (const Work work : works) {
      for (const Entry& entry : chosen_for(std::string(company.name).append(name_of(work)), entries, 2)) {
        add_company(device, cases, company, entry, work);
      }
    }
  }
}

const Family family{"khr.company",
                    {.rule = "SPV_KHR_cooperative_matrix: matrices may share a shader with any other compute feature",
                     .quick = Coverage::values},
                    enumerate};

}  // namespace
}  // namespace coopcheck
