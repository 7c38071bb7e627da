#pragma once

#include "cases/support/transfer.hpp"

// Many instructions under test in one shader, each under its own conditions and each with its own result.
// shaders/khr/conditions.comp has a macro for each action, flow and source.
namespace coopcheck {

enum class Action : uint8_t {
  load,
  store,
  load_tensor,
  store_tensor,
  multiply,
  unary,   // A negation, a conversion or a transpose, by its opcode.
  binary,  // Element-wise arithmetic, by its opcode.
  scale,
  fill,
  components,  // Each is read and written.
  per_element,
  reduce
};
enum class Flow : uint8_t { straight, branch, loop, switch_case, function };
enum class MatrixSource : uint8_t { loaded, constant, computed, multiplied };
enum class NumberSource : uint8_t { constant, specialization, push, uniform, storage, built_in };
inline constexpr uint32_t flow_count = 5;
inline constexpr uint32_t number_source_count = 6;

// SPIR-V's numbers.
namespace opcode {
inline constexpr uint32_t f_to_u = 109;
inline constexpr uint32_t f_to_s = 110;
inline constexpr uint32_t s_to_f = 111;
inline constexpr uint32_t u_to_f = 112;
inline constexpr uint32_t u_convert = 113;
inline constexpr uint32_t s_convert = 114;
inline constexpr uint32_t s_negate = 126;
inline constexpr uint32_t f_negate = 127;
inline constexpr uint32_t i_add = 128;
inline constexpr uint32_t f_add = 129;
inline constexpr uint32_t i_sub = 130;
inline constexpr uint32_t f_sub = 131;
inline constexpr uint32_t i_mul = 132;
inline constexpr uint32_t f_mul = 133;
inline constexpr uint32_t u_div = 134;
inline constexpr uint32_t s_div = 135;
inline constexpr uint32_t f_div = 136;
inline constexpr uint32_t convert_use = 5293;
inline constexpr uint32_t transpose = 5390;
}  // namespace opcode

// Each kind of memory has this many tiles. Loads read the first half, and stores write the second.
inline constexpr uint32_t memory_tiles = 4;

struct TestSite {
  Action action{};
  Flow flow{};
  uint32_t opcode = 0;
  std::vector<MatrixSource> operands;  // Of a multiply, only C.
  std::vector<NumberSource> numbers;   // The offset and the stride, or the value to fill with.
  std::optional<Memory> memory;
  std::optional<Layout> layout;
  uint32_t tile = 0;  // Of its memory.

  [[nodiscard]] bool stores() const { return action == Action::store || action == Action::store_tensor; }
};

// The sites of one shader. The name and the types decide them.
struct SiteList {
  std::string name;
  MatrixType operand;
  MatrixType result;
  std::optional<Entry> product;  // The multiply that makes `multiplied` operands, or that is under test.
  FeatureSet features;           // Those of NV2 that it needs.
  std::vector<TestSite> sites;   // Some in each flow. Stores come last.
};

// Where a tile of a memory lies. Its lines are padded.
Placement tile_placement(const MatrixType& type, Layout layout, uint32_t tile);
size_t memory_bytes(const MatrixType& type);
// The numbers that each source supplies: the offset of each tile, the stride of each layout, and a value to fill with.
std::vector<uint64_t> site_numbers(const MatrixType& type);
inline constexpr uint32_t first_stride_number = memory_tiles;
inline constexpr uint32_t fill_number = first_stride_number + 2;
// The elements of the constant matrix. A float's is far from any product, so that their difference is not lost in the
// product's error.
inline uint32_t constant_element(Component type) { return is_float(type) ? 12 : 3; }

bool uses_memory(const SiteList& list);
Pipeline sites_pipeline(const Capabilities& device, const SiteList& list);
Dispatch sites_dispatch(const SiteList& list, bool is_lean, Random& random);

// Adds a case for each list of one extension. Between them, the two families show each instruction under each pair of
// conditions in the quick tier, and under each three in the full tier.
enum class Extension : uint8_t { khr, nv2 };
void add_condition_cases(const Capabilities& device, const Cases& cases, Extension extension);

}  // namespace coopcheck
