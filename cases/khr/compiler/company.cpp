#include <numeric>
#include <span>

#include "cases/khr/compiler/forms.hpp"
#include "cases/support/workload.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_company {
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
  const char* glsl;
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
    Company{"subgroup_scan",
            "uint company(uint x) { return subgroupInclusiveAdd(x); }",
            [](Me me) { return sum(me.subgroup.first(me.lane + 1)); },
            {},
            0x4},
    Company{"subgroup_shuffle",
            "uint company(uint x) { return 3 * x + subgroupShuffle(x, SUBGROUP_SIZE - 1 - gl_SubgroupInvocationID); }",
            [](Me me) { return (3 * me.x) + me.subgroup.rbegin()[me.lane]; },
            {},
            0x10},
    Company{"subgroup_ballot",
            "uint company(uint x) { return x + subgroupBallotBitCount(subgroupBallot(x % 2 == 1)); }",
            [](Me me) { return me.x + count_with(me.subgroup, 2, 1); },
            {},
            0x8},
    Company{"subgroup_vote",
            "uint company(uint x) { return x + (subgroupAny(x % 32 == 0) ? 1 : 2); }",
            [](Me me) { return me.x + (count_with(me.subgroup, 32, 0) > 0 ? 1 : 2); },
            {},
            0x2},
    Company{"subgroup_cluster",
            "uint company(uint x) { return x + subgroupClusteredMax(x, 4); }",
            [](Me me) { return me.x + std::ranges::max(me.subgroup.subspan(me.lane & ~3U, 4)); },
            {},
            0x40},
    Company{"subgroup_quad",
            "uint company(uint x) { return 3 * x + subgroupQuadSwapDiagonal(x); }",
            [](Me me) { return (3 * me.x) + me.subgroup[me.lane ^ 3U]; },
            {},
            0x80},
    Company{"shared_exchange", R"(
        shared uint exchanged[WORKGROUP_SIZE];
        uint company(uint x) {
          barrier();
          exchanged[SELF] = x;
          barrier();
          return 3 * x + exchanged[WORKGROUP_SIZE - 1 - SELF];
        })",
            [](Me me) { return (3 * me.x) + me.workgroup.rbegin()[me.self]; }},
    // A subgroup's barrier concerns no other subgroup, and the first one executes none.
    Company{"uneven_barriers", R"(
        shared uint exchanged[WORKGROUP_SIZE];
        uint company(uint x) {
          if (gl_SubgroupID == 0) return x;
          subgroupBarrier();
          exchanged[SELF] = x;
          subgroupBarrier();
          return 3 * x + exchanged[SELF ^ (SUBGROUP_SIZE - 1)];
        })",
            [](Me me) { return me.self == me.lane ? me.x : (3 * me.x) + me.subgroup.rbegin()[me.lane]; }},
    Company{"shared_atomic", R"(
        shared uint total;
        uint company(uint x) {
          barrier();
          if (SELF == 0) total = 0;
          barrier();
          atomicAdd(total, x, gl_ScopeWorkgroup, 0, 0);
          barrier();
          return x + total;
        })",
            [](Me me) { return me.x + sum(me.workgroup); }},
    Company{"shared_zeroed",
            R"(
        shared uint zeroed[WORKGROUP_SIZE] = {};
        uint company(uint x) {
          zeroed[SELF] += x;
          return zeroed[SELF] - x / 2;
        })",
            [](Me me) { return (me.is_second_call ? me.input[me.self] : 0) + me.x - (me.x / 2); },
            {Feature::zero_initialize_workgroup_memory}},
    Company{"buffer_atomic", R"(
        uint company(uint x) {
          atomicExchange(words_out[SELF], x, gl_ScopeWorkgroup, 0, 0);
          atomicXor(words_out[SELF], x >> 3, gl_ScopeWorkgroup, 0, 0);
          return atomicLoad(words_out[SELF], gl_ScopeWorkgroup, 0, 0);
        })",
            [](Me me) { return me.x ^ (me.x >> 3U); }},
    Company{"buffer_address",
            R"(
        layout(buffer_reference, buffer_reference_align = 4) readonly buffer Table { uint entries[]; };
        layout(push_constant) uniform Parameters { Table table; };
        uint company(uint x) { return x + table.entries[x % WORKGROUP_SIZE]; })",
            looked_up,
            {Feature::buffer_device_address}},
    Company{"divergent_branch", R"(
        uint company(uint x) {
          [[dont_flatten]] if (x % 2 == 1) x += words_in[x % WORKGROUP_SIZE];
          return x;
        })",
            [](Me me) { return me.x % 2 == 1 ? looked_up(me) : me.x; }},
    Company{"divergent_loop", R"(
        uint company(uint x) {
          for (uint left = x % 8; left > 0; --left) x = 3 * x + left;
          return x;
        })",
            looped},
    Company{"local_array", R"(
        uint company(uint x) {
          uint table[48];
          for (uint i = 0; i < 48; ++i) table[(i + x % 48) % 48] = x * i;
          return x + table[x / 256 % 48];
        })",
            [](Me me) { return me.x + (me.x * (((me.x / 256 % 48) + 48 - (me.x % 48)) % 48)); }},
    Company{"int8",
            "uint company(uint x) { return x + uint8_t(uint8_t(x) * uint8_t(x >> 8)); }",
            [](Me me) { return me.x + (me.x * (me.x >> 8U) % 256); },
            {Feature::shader_int8}},
    Company{"int16",
            "uint company(uint x) { return x + uint16_t(uint16_t(x) * uint16_t(x >> 16)); }",
            [](Me me) { return me.x + (me.x * (me.x >> 16U) % 65536); },
            {Feature::shader_int16}},
    Company{"int64",
            "uint company(uint x) { return x + uint(uint64_t(x) * x >> 32); }",
            [](Me me) { return me.x + static_cast<uint32_t>(uint64_t{me.x} * me.x >> 32U); },
            {Feature::shader_int64}},
    Company{"float16",
            R"(
        uint company(uint x) {
          const f16vec2 squares = f16vec2(x % 32, x / 32 % 32) * f16vec2(x % 32, x / 32 % 32);
          return x + uint(squares.x + squares.y);
        })",
            [](Me me) { return me.x + squares(me.x % 32, me.x / 32 % 32); },
            {Feature::shader_float16}},
    Company{"float64",
            "uint company(uint x) { return x + uint(float64_t(x % 2048) * float64_t(x / 2048 % 2048)); }",
            [](Me me) { return me.x + ((me.x % 2048) * (me.x / 2048 % 2048)); },
            {Feature::shader_float64}},
    Company{"dot_product",
            "uint company(uint x) { return x + dotPacked4x8EXT(x, 0x04030201u); }",
            [](Me me) { return me.x + weighted_bytes(me.x); },
            {Feature::integer_dot_product}},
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

const Cap wide_cap{"khr.company",
                   "An entry of 64-bit components meets no form that needs a feature of its own.",
                   {},
                   "Such a shader is compiled with a spare type standing in, which the form might take."};

void add_company(const Capabilities& device, const Cases& cases, const Company& company, const Entry& entry,
                 Work work) {
  Pipeline pipeline = workload_pipeline(device, "khr/company.comp", entry, work)
                          .define("COMPANY", company.glsl)
                          .require(company.features);
  const uint32_t instances = hold_instances(pipeline, device, entry.scope, 2);
  const uint32_t subgroup_size = device.limits.subgroup_size;
  const bool by_address = company.features.has(Feature::buffer_device_address);
  cases.add({{"entry", entry}}, pipeline, [=](Random& random) {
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
    std::erase_if(entries, [&](const Entry& entry) {
      return !company.features.empty() &&
             std::ranges::count(std::array{entry.a, entry.b, entry.c, entry.result}, 8U, bytes_of) > 0;
    });
    for (const Work work : works) {
      // Subgroup operations should meet a multiply. On a software driver, which is slow to compile one, nothing else
      // does.
      const bool is_quick = !device.identity.is_software() || (work == Work::copy) == (operations == 0);
      const Cases of_work = cases.with({{"form", company.name}, {"work", work}}, is_quick ? Tier::quick : Tier::full)
                                .weighing(work == Work::copy && operations != 0 ? 3 : 1);
      for (const Entry& entry : some_of(of_work, std::string(company.name).append(name_of(work)), entries)) {
        add_company(device, of_work, company, entry, work);
      }
    }
  }
}

const Family family{
    "khr.company", {.rule = "khr.program.other_features", .sample = 2, .quick = Coverage::values}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_company
