#include "cases/support/pipelines.hpp"

#include <fmt/format.h>

#include "cases/support/placement.hpp"

namespace coopcheck {
namespace {

struct Spelling {
  std::string_view scalar;
  std::string_view vector;
};

// In the order of Component.
constexpr std::array<Spelling, all_components.size()> spellings{{
    {"float16_t", "f16vec"},
    {"float32_t", "f32vec"},
    {"float64_t", "f64vec"},
    {"bfloat16_t", "bf16vec"},
    {"floate4m3_t", "fe4m3vec"},
    {"floate5m2_t", "fe5m2vec"},
    {"int8_t", "i8vec"},
    {"int16_t", "i16vec"},
    {"int32_t", "i32vec"},
    {"int64_t", "i64vec"},
    {"uint8_t", "u8vec"},
    {"uint16_t", "u16vec"},
    {"uint32_t", "u32vec"},
    {"uint64_t", "u64vec"},
}};

uint32_t subgroups_of_instance(const Capabilities& device, const MatrixType& type) {
  return type.scope == Scope::workgroup ? type.invocations / device.limits.subgroup_size : 1;
}

}  // namespace

std::string glsl_scalar(Component type) { return std::string(spellings[static_cast<size_t>(type)].scalar); }

std::string glsl_vector(Component type, uint32_t lanes) {
  return lanes == 1 ? glsl_scalar(type) : fmt::format("{}{}", spellings[static_cast<size_t>(type)].vector, lanes);
}

Pipeline compute_pipeline(const Capabilities& device, std::string shader, uint32_t subgroups) {
  const uint32_t size = device.limits.subgroup_size;
  Pipeline pipeline{.shader = std::move(shader)};
  pipeline.require({Feature::vulkan_memory_model, Feature::compute_full_subgroups});
  // SPIR-V 1.6 lets the subgroup size vary unless one is required. Before 1.6 it is the default size.
  if (device.can_require_subgroup_size()) {
    pipeline.required_subgroup_size = size;
  } else if (device.limits.min_subgroup_size != device.limits.max_subgroup_size) {
    pipeline.spirv_minor_version = 5;
  }
  pipeline.define("SUBGROUP_SIZE", size).define("SUBGROUPS", subgroups).define("WORKGROUP_SIZE", size * subgroups);
  return pipeline;
}

bool allows_nv2_modules(const Capabilities& device) { return compute_pipeline(device, "").spirv_minor_version >= 6; }

uint32_t max_subgroups(const Capabilities& device) {
  const Limits& limits = device.limits;
  const uint32_t invocations = std::min(limits.max_compute_workgroup_invocations, limits.max_compute_workgroup_size[0]);
  return std::min(invocations / limits.subgroup_size, limits.max_compute_workgroup_subgroups);
}

uint32_t shared_memory_for(const Capabilities& device, Scope scope) {
  const uint32_t total = device.limits.max_compute_shared_memory_size;
  const uint32_t reserved = scope == Scope::workgroup ? device.limits.workgroup_scope_reserved_shared_memory : 0;
  return total - std::min(total, reserved);
}

void define_scalar(Pipeline& pipeline, const std::string& prefix, Component type) {
  pipeline.define(prefix + "_T", glsl_scalar(type)).require(scalar_features(type));
}

void define_matrix(Pipeline& pipeline, const std::string& prefix, const MatrixType& type) {
  define_scalar(pipeline, prefix, type.component);
  pipeline.matrices.insert(type);
  const auto scope = static_cast<uint32_t>(type.scope);
  pipeline.define("SCOPE", scope)
      .define(prefix + "_ROWS", type.rows)
      .define(prefix + "_COLS", type.columns)
      .define(prefix + "_STRIDE", static_cast<uint32_t>(plain_placement(type).stride / bytes_of(type.component)))
      .define(prefix + "_MATRIX", fmt::format("coopmat<{}, {}, {}, {}, {}>", glsl_scalar(type.component), scope,
                                              type.rows, type.columns, static_cast<uint32_t>(type.use)))
      .require(matrix_features(type.component));
  if (type.scope == Scope::workgroup) pipeline.require({Feature::nv2_workgroup_scope});
}

uint32_t mul_add_flags(const Entry& entry) {
  return (is_signed_integer(entry.a) ? 0x1U : 0) | (is_signed_integer(entry.b) ? 0x2U : 0) |
         (is_signed_integer(entry.c) ? 0x4U : 0) | (is_signed_integer(entry.result) ? 0x8U : 0) |
         (entry.saturating ? 0x10U : 0);
}

void define_entry(Pipeline& pipeline, const Entry& entry) {
  define_matrix(pipeline, "A", entry.a_type());
  define_matrix(pipeline, "B", entry.b_type());
  define_matrix(pipeline, "C", entry.c_type());
  define_matrix(pipeline, "R", entry.result_type());
  pipeline.define("MUL_ADD_FLAGS", mul_add_flags(entry));
  if (entry.c == entry.result) pipeline.define("C_IS_R", 1);
}

uint32_t conversion_opcode(Component from, Component to) {
  constexpr uint32_t f_to_u = 109;
  constexpr uint32_t f_to_s = 110;
  constexpr uint32_t s_to_f = 111;
  constexpr uint32_t u_to_f = 112;
  constexpr uint32_t u_convert = 113;
  constexpr uint32_t s_convert = 114;
  constexpr uint32_t f_convert = 115;
  constexpr uint32_t bitcast = 124;
  if (is_float(from) && is_float(to)) return f_convert;
  if (is_float(from)) return is_signed_integer(to) ? f_to_s : f_to_u;
  if (is_float(to)) return is_signed_integer(from) ? s_to_f : u_to_f;
  if (bytes_of(from) == bytes_of(to)) return bitcast;
  // OpUConvert cannot give a signed type.
  return is_signed_integer(from) || is_signed_integer(to) ? s_convert : u_convert;
}

Pipeline matrix_pipeline(const Capabilities& device, std::string shader, const MatrixType& type) {
  Pipeline pipeline = compute_pipeline(device, std::move(shader), subgroups_of_instance(device, type));
  define_matrix(pipeline, "M", type);
  return pipeline;
}

Pipeline entry_pipeline(const Capabilities& device, std::string shader, const Entry& entry) {
  Pipeline pipeline = compute_pipeline(device, std::move(shader), subgroups_of_instance(device, entry.a_type()));
  define_entry(pipeline, entry);
  return pipeline;
}

}  // namespace coopcheck
