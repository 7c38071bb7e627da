#include "framework/shader/glsl.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <list>

#include "framework/model/errors.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

class EmbeddedIncluder : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* path, const char* /*includer*/, size_t /*depth*/) override {
    const auto text = shader_source(path);
    return text ? &results_.emplace_back(path, text->data(), text->size(), nullptr) : nullptr;
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  std::list<IncludeResult> results_;
};

std::string preamble_of(const std::map<std::string, std::string>& defines) {
  std::string preamble = "#extension GL_GOOGLE_include_directive : require\n";
  for (const auto& [name, value] : defines) preamble += fmt::format("#define {} {}\n", name, value);
  return preamble;
}

// The device's real limits are checked later, on the module.
TBuiltInResource generous_limits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeX = limits.maxComputeWorkGroupSizeY = limits.maxComputeWorkGroupSizeZ = 65536;
  return limits;
}

}  // namespace

Spirv compile_glsl(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version) {
  static const bool initialized = glslang::InitializeProcess();
  if (!initialized) throw SuiteError("glslang cannot start");

  const std::string preamble = preamble_of(defines);
  const char* const source = text.data();
  const auto length = static_cast<int>(text.size());
  glslang::TShader shader(EShLangCompute);
  shader.setStringsWithLengths(&source, &length, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
  shader.setEnvTarget(glslang::EShTargetSpv,
                      static_cast<glslang::EShTargetLanguageVersion>((1U << 16U) | (minor_version << 8U)));

  const TBuiltInResource limits = generous_limits();
  constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  EmbeddedIncluder includer;
  if (!shader.parse(&limits, 460, false, rules, includer)) {
    throw SuiteError(fmt::format("glslang rejects the shader:\n{}", shader.getInfoLog()));
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) throw SuiteError(fmt::format("glslang cannot link the shader:\n{}", program.getInfoLog()));

  Spirv module;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), module);
  return module;
}

}  // namespace coopcheck
