#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// SPIRV-Tools, for Vulkan 1.3. A failure throws SuiteError.
namespace coopcheck {

using Spirv = std::vector<uint32_t>;

// Replaces each ${NAME} by its definition, then assembles.
Spirv assemble(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version);
std::string disassemble(const Spirv& module);
void validate(const Spirv& module, bool scalar_block_layout);
// The module as a driver sees it once its specialization constants are known.
Spirv specialized(const Spirv& module, const std::map<uint32_t, uint32_t>& values);

}  // namespace coopcheck
