#include "framework/shader/glsl.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <glslang/SPIRV/spirv.hpp11>
#include <list>

#include <re2/re2.h>
#include <set>
#include "framework/model/errors.hpp"
#include "framework/shader/sources.hpp"
#include "framework/shader/stand_ins.hpp"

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

class DiskIncluder : public glslang::TShader::Includer {
 public:
  explicit DiskIncluder(const UsersGlsl& shader) : shader_(&shader) {}

  IncludeResult* includeLocal(const char* path, const char* includer, size_t depth) override {
    return open(std::filesystem::path(includer).parent_path() / path, depth);
  }
  IncludeResult* includeSystem(const char* path, const char* /*includer*/, size_t depth) override {
    for (const std::string& folder : shader_->include_folders) {
      if (IncludeResult* const found = open(std::filesystem::path(folder) / path, depth)) return found;
    }
    return nullptr;
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* open(const std::filesystem::path& path, size_t depth) {
    constexpr size_t deepest = 64;
    constexpr size_t most = 10000;
    if (!std::filesystem::is_regular_file(path)) return nullptr;
    if (depth > deepest || results_.size() > most)
      throw UsageError(
          fmt::format("{} is included without end; a cycle needs `#pragma once` or a guard", path.string()));
    std::string& text = texts_.emplace_back(shader_->read(path));
    // glslang passes over this pragma.
    static const RE2 once(R"((?m)^\s*#\s*pragma\s+once\b)");
    if (RE2::PartialMatch(text, once) && !seen_.insert(canonical(path)).second) text = "\n";
    return &results_.emplace_back(path.string(), text.data(), text.size(), nullptr);
  }

  const UsersGlsl* shader_;
  std::set<std::filesystem::path> seen_;
  std::list<std::string> texts_;
  std::list<IncludeResult> results_;
};

// The device's real limits are checked later, on the module.
TBuiltInResource generous_limits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeX = limits.maxComputeWorkGroupSizeY = limits.maxComputeWorkGroupSizeZ = 65536;
  return limits;
}

// One use of glslang's front end.
class Translation {
 public:
  Translation(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version)
      : preamble_("#extension GL_GOOGLE_include_directive : require\n" + define_lines(defines)),
        source_(text.data()),
        length_(static_cast<int>(text.size())) {
    shader_.setStringsWithLengths(&source_, &length_, 1);
    shader_.setPreamble(preamble_.c_str());
    shader_.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader_.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
    shader_.setEnvTarget(glslang::EShTargetSpv,
                         static_cast<glslang::EShTargetLanguageVersion>((1U << 16U) | (minor_version << 8U)));
  }

  std::string preprocessed() && {
    std::string text;
    require(shader_.preprocess(&limits_, 460, ENoProfile, false, false, rules, &text, includer_), shader_);
    return text;
  }

  Spirv compiled() && { return compile(includer_, rules, {}); }

  Spirv compiled_as(const UsersGlsl& file) && {
    const char* const name = file.path.c_str();
    shader_.setStringsWithLengthsAndNames(&source_, &length_, &name, 1);
    shader_.setSourceFile(name);
    DiskIncluder includer(file);
    return compile(includer, static_cast<EShMessages>(rules | EShMsgCascadingErrors), {.generateDebugInfo = true});
  }

 private:
  Spirv compile(glslang::TShader::Includer& includer, EShMessages messages, glslang::SpvOptions options) {
    require(shader_.parse(&limits_, 460, false, messages, includer), shader_);
    glslang::TProgram program;
    program.addShader(&shader_);
    require(program.link(messages), program);
    Spirv module;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), module, &options);
    return module;
  }

  static constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

  static void require(bool succeeded, auto& step) {
    if (!succeeded) throw SuiteError(fmt::format("glslang rejects the shader:\n{}", step.getInfoLog()));
  }

  static EShLanguage started_stage() {
    static const bool initialized = glslang::InitializeProcess();
    if (!initialized) throw SuiteError("glslang cannot start");
    return EShLangCompute;
  }

  std::string preamble_;
  const char* source_;
  int length_;
  TBuiltInResource limits_ = generous_limits();
  EmbeddedIncluder includer_;
  glslang::TShader shader_{started_stage()};
};

// glslang declares Float16 for bf16 as well, which a device may have without shaderFloat16.
Spirv without_needless_float16(Spirv module) {
  bool has_f16 = false;
  const uint32_t* declaration = nullptr;
  for_each_instruction(module, [&](uint32_t opcode, std::span<const uint32_t> operands) {
    const auto op = static_cast<spv::Op>(opcode);
    has_f16 = has_f16 || (op == spv::Op::OpTypeFloat && operands.size() == 2 && operands[1] == 16);
    if (op == spv::Op::OpCapability && static_cast<spv::Capability>(operands[0]) == spv::Capability::Float16) {
      declaration = operands.data() - 1;
    }
  });
  if (has_f16 || declaration == nullptr) return module;
  const auto first = module.begin() + (declaration - module.data());
  module.erase(first, first + 2);
  return module;
}

}  // namespace

std::string preprocess_glsl(std::string_view text, const std::map<std::string, std::string>& defines,
                            uint32_t minor_version) {
  return Translation(text, defines, minor_version).preprocessed();
}

Spirv compile_glsl(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version) {
  if (!names_64_bit_types(defines)) {
    return without_needless_float16(Translation(text, defines, minor_version).compiled());
  }

  const StandIns stand_ins = choose_stand_ins(preprocess_glsl(text, defines, minor_version));
  std::map<std::string, std::string> narrowed = defines;
  define_stand_ins(stand_ins, narrowed);
  return without_needless_float16(widened(Translation(text, narrowed, minor_version).compiled(), stand_ins));
}

Spirv compile_users_glsl(const UsersGlsl& shader, const std::map<std::string, std::string>& defines) {
  const std::string text = shader.read(shader.path);
  return without_needless_float16(Translation(text, defines, 6).compiled_as(shader));
}

}  // namespace coopcheck
