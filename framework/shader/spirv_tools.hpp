#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// SPIRV-Tools, for Vulkan 1.3. A failure throws SuiteError.
namespace coopcheck {

using Spirv = std::vector<uint32_t>;
inline constexpr size_t spirv_header_words = 5;

// Calls visit(opcode, operands) for each instruction of a well-formed module.
template <class Visit>
void for_each_instruction(const Spirv& module, Visit visit) {
  for (size_t at = spirv_header_words; at < module.size(); at += module[at] >> 16U) {
    visit(module[at] & 0xffffU, std::span(module).subspan(at + 1, (module[at] >> 16U) - 1));
  }
}

// A literal string among an instruction's operands.
inline std::string text_in(std::span<const uint32_t> words) {
  const std::string_view all(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(all.substr(0, all.find('\0')));
}

// A user's listing, at the version that its heading states, or else at this one.
Spirv assemble_listing(const std::string& text, uint32_t minor_version);
// Replaces each ${NAME} by its definition, or by the file of that name under shaders/, then assembles.
Spirv assemble(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version);
std::string disassemble(const Spirv& module);
void validate(const Spirv& module, bool scalar_block_layout);
// After spirv-opt's performance passes.
Spirv optimized(const Spirv& module);
// After the passes that these flags of spirv-opt name.
Spirv after_passes(const Spirv& module, const std::vector<std::string>& flags);

// Without the functions and variables that no entry point reaches.
Spirv without_unreachable(const Spirv& module);
// The module as a driver sees it once its specialization constants are known.
Spirv specialized(const Spirv& module, const std::map<uint32_t, uint32_t>& values);

}  // namespace coopcheck
