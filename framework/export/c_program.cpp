#include "framework/export/c_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vulkan/vulkan_core.h>

#include <cmath>

#include "framework/bundle/replay.hpp"
#include "framework/files/text.hpp"
#include "framework/model/device/feature_structures.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "framework/shader/flat_source.hpp"
#include "framework/shader/module_info.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

constexpr std::pair<std::string_view, std::string_view> program[]{
#include "program.inc"
};

// Whatever the text is, it stays inside the comment.
std::string comment(std::string_view text) {
  std::string lines;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string line = printable(raw);
    const bool would_continue = trimmed(line).ends_with('\\') || trimmed(line).ends_with("?\?/");
    lines += fmt::format("//{}{}{}\n", line.empty() ? "" : " ", line, would_continue ? " ." : "");
  }
  return lines;
}

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  }
  return quoted + '"';
}

// It ends in a row of zeros, which also keeps it from being empty.
template <class Rows>
std::string array(std::string_view declaration, const Rows& rows, size_t per_line, std::string_view last = "{0}") {
  std::string text = fmt::format("static const {}[] = {{", declaration);
  size_t count = 0;
  for (const auto& row : rows) text += fmt::format("{}{},", count++ % per_line == 0 ? "\n  " : " ", row);
  return text + fmt::format("\n  {}}};\n\n", last);
}

// As in a run, every feature that does no harm is enabled if the device has it.
std::string features_of(const Bundle& bundle) {
  FeatureSet required = bundle.pipeline.features;
  if (has_matrices(bundle.spirv)) required.add(Feature::cooperative_matrix);
  if (!bundle.dispatch.addresses.empty()) required.add(Feature::buffer_device_address);
  FeatureSet wanted = features_enabled({Enabled::always});
  wanted.add(required);
  FeatureStructures structures;
  std::vector<std::string> rows;
  for (const Feature feature : wanted.list()) {
    const FeatureStructures::Slot slot = structures.locate(feature);
    rows.push_back(fmt::format("{{{}, {}, {}, {}, {}}}", literal(info_of(feature).member),
                               literal(info_of(feature).extension), *static_cast<const uint32_t*>(slot.structure),
                               slot.member - reinterpret_cast<VkBool32*>(slot.next + 1), required.has(feature)));
  }
  return array("Feature features", rows, 1);
}

std::string either(Component one, Component other) {
  return fmt::format("{{{}, {}}}", vulkan_value_of(one), vulkan_value_of(other));
}

// The signedness of a type plays no part, but that of a multiply does.
std::string shapes_of(const ModuleInfo& module) {
  std::vector<std::string> rows;
  for (const MatrixType& type : module.matrix_types) {
    const Component component = type.component;
    const std::string types =
        either(component, is_float(component) ? component : integer_component(bytes_of(component), true));
    const std::array patterns{"{{{0}, ANY, {1}}}, {{{2}, {{ANY}}, {{ANY}}, {{ANY}}}}",
                              "{{ANY, {1}, {0}}}, {{{{ANY}}, {2}, {{ANY}}, {{ANY}}}}",
                              "{{{0}, {1}, ANY}}, {{{{ANY}}, {{ANY}}, {2}, {2}}}"};
    const std::string sizes_and_types =
        fmt::format(fmt::runtime(patterns.at(static_cast<size_t>(type.use))), type.rows, type.columns, types);
    rows.push_back(fmt::format("{{{}, {}, ANY, {}, {}}}", literal(name_of(type)), sizes_and_types,
                               static_cast<int>(type.scope), type.use == Use::accumulator));
  }
  for (const Entry& x : module.multiplies) {
    rows.push_back(fmt::format("{{{}, {{{}, {}, {}}}, {{{}, {}, {}, {}}}, {}, {}, false}}", literal(name_of(x)), x.m,
                               x.n, x.k, either(x.a, x.a), either(x.b, x.b), either(x.c, x.c),
                               either(x.result, x.result), x.saturating, static_cast<int>(x.scope)));
  }
  return array("Shape shapes", rows, 1);
}

std::string number(double value) {
  if (std::isfinite(value)) return fmt::format("{:#}", value);
  return std::isnan(value) ? "NAN" : (value > 0 ? "INFINITY" : "-INFINITY");
}

// Under `strict`, what draws a warning is wrong.
std::vector<std::string> elements_of(const Check& check, bool strict) {
  const Expected& expected = check.expected;
  const bool has_alternative =
      !expected.alternative.values.empty() && (!strict || expected.alternative_warning.empty());
  const Bounds& bounds = strict && !expected.preferred.values.empty() ? expected.preferred : expected.allowed;
  std::vector<std::string> rows;
  for (size_t i = 0; i < check.addresses.values.size(); ++i) {
    const size_t address = check.addresses.values[i];
    const uint64_t ideal = expected.ideal.bits.values[i];
    std::string row = fmt::format("{{{}, {:#x}, {:#x}", address == nowhere ? "SIZE_MAX" : fmt::to_string(address),
                                  ideal, has_alternative ? expected.alternative.values[i] : ideal);
    if (!expected.allowed.values.empty()) {
      row += fmt::format(", {}, {}", number(bounds.values[i].low), number(bounds.values[i].high));
    }
    rows.push_back(row + "}");
  }
  return rows;
}

std::string buffers_of(const Bundle& bundle, const ModuleInfo& module) {
  std::string text;
  std::vector<std::string> buffers;
  std::vector<std::string> checks;
  for (uint32_t i = 0; i < bundle.dispatch.buffers.size(); ++i) {
    const Buffer& buffer = bundle.dispatch.buffers[i];
    const bool is_uniform = module.binding_is_uniform.contains(i) && module.binding_is_uniform.at(i);
    text += array(fmt::format("uint8_t buffer{}", i), buffer.bytes, 24, "0");
    buffers.push_back(fmt::format("{{{}, buffer{}, {}, {}, VK_DESCRIPTOR_TYPE_{}_BUFFER, {}, {}}}",
                                  literal(buffer.name), i, buffer.bytes.size(), buffer.descriptor_offset,
                                  is_uniform ? "UNIFORM" : "STORAGE", buffer.exempt != Exempt::nothing,
                                  buffer.exempt == Exempt::frame));
    for (const Check& check : buffer.checks) {
      const Component type = check.expected.ideal.type;
      text += array(fmt::format("Element expected{}", checks.size()), elements_of(check, bundle.strict), 4);
      checks.push_back(fmt::format("{{{}, {}, {}, {}, {}, {}, {}, expected{}, {}}}", literal(check.label), i,
                                   check.addresses.columns, bytes_of(type), is_float(type) ? fraction_bits(type) : 0,
                                   is_signed_integer(type), !check.expected.allowed.values.empty(), checks.size(),
                                   check.addresses.values.size()));
    }
  }
  return text + array("Buffer buffers", buffers, 1) + array("Check checks", checks, 1);
}

std::string case_of(const Bundle& bundle, const ModuleInfo& module) {
  const Pipeline& pipeline = bundle.pipeline;
  const Dispatch& dispatch = bundle.dispatch;
  std::vector<uint32_t> ids;
  std::vector<uint32_t> values;
  for (const auto& [id, value] : pipeline.specialization) {
    ids.push_back(id);
    values.push_back(value);
  }
  Bytes pushed = dispatch.push_constants;
  pushed.resize(most_push_constant_bytes);
  std::vector<std::string> addresses;
  addresses.reserve(dispatch.addresses.size());
  for (const auto& [offset, buffer, holder] : dispatch.addresses)
    addresses.push_back(fmt::format("{{{}, {}, {}}}", buffer, static_cast<int32_t>(holder), offset));
  const bool requires_size = pipeline.required_subgroup_size != 0;
  const uint32_t flags =
      (pipeline.allow_varying_subgroup_size ? VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT : 0) |
      (pipeline.require_full_subgroups ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0);
  const auto [x, y, z] = module.workgroup_size;
  return array("uint32_t code", bundle.spirv, 12, "0") + array("uint32_t constant_ids", ids, 12, "0") +
         array("uint32_t constants", values, 12, "0") + array("uint8_t push_constants", pushed, 24, "0") +
         array("Address addresses", addresses, 4, "{-1}") +
         fmt::format(
             "const Case the_case = {{\n"
             "  features, shapes, buffers, checks, code, constant_ids, constants, push_constants, addresses,\n"
             "  .code_bytes = {}, .constant_count = {}, .subgroup_size = {}, .stage_flags = {}, .invocations = {},\n"
             "  .shared_bytes = {}, .compute_queue = {}, .workgroups = {{{}}},\n"
             "  .requires_subgroup_size = {}, .has_flexible_shapes = {}, .is_checked_in_full = {}, .is_strict = {},\n"
             "  .disputed = {}, .pushed_bytes = {}}};\n",
             4 * bundle.spirv.size(), ids.size(),
             requires_size ? pipeline.required_subgroup_size : bundle.subgroup_sizes[0], flags, x * y * z,
             module.shared_bytes, pipeline.compute_queue, fmt::join(dispatch.workgroups, ", "), requires_size,
             pipeline.features.has(Feature::nv2_flexible_dimensions), !bundle.inspected, bundle.strict,
             literal(printable(bundle.disputed)), module.push_range());
}

}  // namespace

std::string c_program_of(const Bundle& bundle) {
  require_bounds(bundle);
  if (bundle.pipeline.route != Route::pipeline || bundle.pipeline.features.has(Feature::maintenance1_properties2)) {
    throw UsageError("a case that needs a pipeline cache, a shader object or maintenance1's query cannot be exported");
  }
  if (bundle.pipeline.features.has(Feature::pipeline_robustness) || bundle.dispatch.lead_mebibytes != 0) {
    throw UsageError("a case that needs VK_EXT_pipeline_robustness or a buffer of gibibytes cannot be exported");
  }
  const ModuleInfo module = checked_module(bundle);
  const std::string head = fmt::format("{}\n\nThe shader, which `code` holds as SPIR-V:\n\n{}", account_of(bundle),
                                       flat_source(bundle.pipeline, bundle.spirv, bundle.glsl).text);
  return fmt::format("{}\n{}\n// The case.\n\n{}{}{}{}", comment(head), program[0].second, features_of(bundle),
                     shapes_of(module), buffers_of(bundle, module), case_of(bundle, module));
}

}  // namespace coopcheck
