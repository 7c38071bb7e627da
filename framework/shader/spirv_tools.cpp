#include "framework/shader/spirv_tools.hpp"

#include <fmt/format.h>

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <unordered_map>

#include <re2/re2.h>
#include "framework/model/errors.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

constexpr spv_target_env environment = SPV_ENV_VULKAN_1_3;

spvtools::MessageConsumer append_to(std::string& log) {
  return [&log](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    log.append("\n").append(message);
  };
}

std::string substituted(std::string_view text, const std::map<std::string, std::string>& defines) {
  std::string result;
  for (size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    const size_t end = text.find('}', start);
    const std::string name(text.substr(start + 2, end - start - 2));
    const auto found = defines.find(name);
    const auto replacement =
        found != defines.end() ? std::optional<std::string_view>(found->second) : shader_source(name);
    if (!replacement) throw SuiteError(fmt::format("the shader uses ${{{}}}, which is not defined", name));
    result.append(text.substr(0, start)).append(substituted(*replacement, defines));
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

Spirv run_passes(spvtools::Optimizer& optimizer, const Spirv& module, std::string_view purpose) {
  std::string log;
  optimizer.SetMessageConsumer(append_to(log));
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv result;
  if (!optimizer.Run(module.data(), module.size(), &result, options)) {
    throw SuiteError(fmt::format("the shader cannot be {}:{}", purpose, log));
  }
  return result;
}

}  // namespace

Spirv assemble_listing(const std::string& text, uint32_t minor_version) {
  static const RE2 version(R"((?m)^\s*;\s*Version:\s*1\.([0-6])\s*$)");
  RE2::PartialMatch(text, version, &minor_version);
  std::string log;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(append_to(log));
  Spirv module;
  if (!tools.Assemble(text, &module)) throw SuiteError("the shader does not assemble:" + log);
  module[1] = (1U << 16U) | (minor_version << 8U);
  return module;
}

Spirv assemble(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version) {
  return assemble_listing(substituted(text, defines), minor_version);
}

std::string disassemble(const Spirv& module) {
  std::string log;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(append_to(log));
  std::string text;
  if (!tools.Disassemble(module, &text)) throw SuiteError("the module does not disassemble:" + log);
  return text;
}

void validate(const Spirv& module, bool scalar_block_layout) {
  std::string log;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(append_to(log));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(scalar_block_layout);
  if (!tools.Validate(module.data(), module.size(), options)) throw SuiteError("spirv-val rejects the shader:" + log);
}

Spirv optimized(const Spirv& module) {
  spvtools::Optimizer optimizer(environment);
  return run_passes(optimizer.RegisterPerformancePasses(), module, "optimized");
}

Spirv after_passes(const Spirv& module, const std::vector<std::string>& flags) {
  spvtools::Optimizer optimizer(environment);
  if (!optimizer.RegisterPassesFromFlags(flags)) throw SuiteError("spirv-opt lacks a pass");
  return run_passes(optimizer, module, "simplified");
}

Spirv without_unreachable(const Spirv& module) {
  spvtools::Optimizer optimizer(environment);
  optimizer.RegisterPass(spvtools::CreateEliminateDeadFunctionsPass())
      .RegisterPass(spvtools::CreateDeadVariableEliminationPass());
  return run_passes(optimizer, module, "reduced to one entry point");
}

Spirv specialized(const Spirv& module, const std::map<uint32_t, uint32_t>& values) {
  std::unordered_map<uint32_t, std::vector<uint32_t>> patterns;
  for (const auto& [id, value] : values) patterns[id] = {value};
  spvtools::Optimizer optimizer(environment);
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(patterns))
      .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
      .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  return run_passes(optimizer, module, "specialized");
}

}  // namespace coopcheck
