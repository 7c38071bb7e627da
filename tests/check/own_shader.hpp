#pragma once

#include "tests/support/command.hpp"

namespace coopcheck {

// A test that writes a shader, and checks it through the real binary.
class OwnShader : public Command {
 protected:
  // Two buffers of 512 random f16 and of 256 zeros, and the matrices a, b and c. The body is on line 14.
  static constexpr const char* head = R"(#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define MATRIX(T, use) coopmat<T, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUse##use>
layout(local_size_x = 64) in;
layout(set = 1, binding = 7) readonly buffer Source { float16_t source[]; };
layout(binding = 40) buffer Result { float result[]; };
shared float passed[64];
void main() {
  uint lane = gl_LocalInvocationIndex;
  MATRIX(float16_t, A) a; MATRIX(float16_t, B) b; MATRIX(float, Accumulator) c = MATRIX(float, Accumulator)(0);
)";
  inline static const std::string product =
      "coopMatLoad(a, source, 0, SIDE, 0); coopMatLoad(b, source, 256, SIDE, 1); c = coopMatMulAdd(a, b, c);";
  inline static const std::string multiply = product + "if (gl_SubgroupID == 0) coopMatStore(c, result, 0, SIDE, 0);";

  [[nodiscard]] Finished check(const std::string& body, std::vector<std::string> more = {},
                               const Variables& variables = {}) const {
    give(more, "--device", "reference:rdna3");
    give(more, "-D", "SIDE=16");
    more.insert(more.begin(), {"check", file_with(head + body + "\n}\n", "mine.comp"), "--buffer", "1.7=f16:random:512",
                               "--buffer", "40=f32:zero:256"});
    return coopcheck(more, variables);
  }

  // `text` follows the extensions of `head`. `words` are the options, parted by spaces.
  [[nodiscard]] Finished check_whole(const std::string& text, const std::string& words,
                                     const Variables& variables = {}) const {
    const std::string_view start = head;
    const std::string whole = std::string(start.substr(0, start.find("layout"))) +
                              "#pragma use_vulkan_memory_model\n#define SIDE 16\n" + text + "\n";
    return check_file(file_with(whole, "whole.comp"), words, variables);
  }

  [[nodiscard]] Finished check_file(const std::string& path, const std::string& words,
                                    const Variables& variables = {}) const {
    std::vector<std::string> arguments{"check", path};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) arguments.push_back(word);
    give(arguments, "--device", "reference:h200");
    return coopcheck(arguments, variables);
  }

 private:
  static void give(std::vector<std::string>& arguments, const char* option, const char* value) {
    if (std::ranges::count(arguments, option) == 0) arguments.insert(arguments.end(), {option, value});
  }
};

}  // namespace coopcheck
