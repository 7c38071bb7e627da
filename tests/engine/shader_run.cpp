#include "shader_run.hpp"

#include "framework/shader/glsl.hpp"
#include "tests/support/devices.hpp"

namespace coopcheck::driver {
namespace {

constexpr std::string_view head = R"(#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#if MINOR_VERSION == 6
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#endif
#extension GL_QCOM_cooperative_matrix_conversion : require
layout(local_size_x = WIDTH) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Floats { float floats[]; };
layout(binding = 0) buffer Halves { float16_t halves[]; };
#define MATRIX(T, rows, columns, use) coopmat<T, gl_ScopeSubgroup, rows, columns, gl_MatrixUse##use>
#define A MATRIX(float16_t, 16, 16, A)
#define B MATRIX(float16_t, 16, 16, B)
#define C MATRIX(float, 16, 16, Accumulator)
#define U MATRIX(uint, 16, 16, Accumulator)
#define S MATRIX(int, 16, 16, Accumulator)
#define ROWS gl_CooperativeMatrixLayoutRowMajor
#define lane gl_LocalInvocationIndex
)";

}  // namespace

Capabilities test_device() {
  using enum Component;
  Capabilities device = device_with({{16, 16, 16, f16, f16, f32, f32},
                                     {16, 16, 32, u8, u8, u32, u32},
                                     {16, 16, 32, s8, s8, s32, s32, true},
                                     {16, 16, 8, f32, f32, f32, f32},
                                     {16, 16, 16, f16, f16, f32, f32, false, Scope::workgroup}});
  device.limits.subgroup_size = 16;
  device.limits.min_subgroup_size = 4;
  device.limits.max_subgroup_size = 128;
  device.flexible_entries = {device.entries[0]};
  return device;
}

Words ShaderRun::result() const {
  const std::string text = std::string(head) + declarations + "\nvoid main() {\n" + body + "\n}\n";
  const Spirv module =
      assembly.empty()
          ? compile_glsl(text, {{"WIDTH", std::to_string(width)}, {"MINOR_VERSION", std::to_string(minor_version)}},
                         minor_version)
          : assemble(assembly, {}, minor_version);
  Behaviour behaviour = Behaviour::parse(fault, variation);
  behaviour.keep_going = keep_going;
  behaviour.watches_buffers = watches_buffers;
  const auto program =
      compile(device, device.features.without(disabled), behaviour, module, "main", specialization, options);
  Words words = data;
  while (words.size() < 1024) words.push_back(static_cast<uint32_t>(words.size()));
  const std::span<std::byte> buffer = std::as_writable_bytes(std::span(words));
  const auto buffer_at = [&](uint64_t address) {
    return address - std::bit_cast<uint64_t>(buffer.data()) < buffer.size() ? buffer : std::span<std::byte>{};
  };
  const std::span<std::byte> range = range_words == 0 ? buffer : buffer.first(range_words * sizeof(uint32_t));
  execute(*program, {{{0, 0, 0, range, buffer, addressable}}, {}, buffer_at, robustness}, {1, 1, 1});
  return words;
}

std::string ShaderRun::diagnosis() const {
  try {
    static_cast<void>(result());
    return "";
  } catch (const Diagnosis& found) {
    return found.what();
  }
}

}  // namespace coopcheck::driver
