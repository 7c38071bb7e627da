#pragma once

#include "framework/model/family.hpp"

// The ordinary work of shaders/support/workload.glsl, for families that vary what surrounds it.
namespace coopcheck {

// Drivers treat a shader that never multiplies differently.
enum class Work : uint8_t { copy, multiply };
inline constexpr std::array works{Work::copy, Work::multiply};

std::string_view name_of(Work work);

Pipeline workload_pipeline(const Capabilities& device, std::string shader, const Entry& entry, Work work);
// Buffers 0 to 3, for `tiles` independent pieces of work.
std::vector<Buffer> workload_buffers(const Entry& entry, Work work, uint32_t tiles, Random& random);

// A buffer that must hold these 32-bit words.
Buffer word_output(std::string name, const std::vector<uint32_t>& values);

}  // namespace coopcheck
