#pragma once

#include <optional>

#include "cases/kernel/sweep.hpp"

// The matrices of the kernels that use VK_NV_cooperative_matrix2.
namespace coopcheck {

// Those of `entries` that multiply f16. The kernels convert their accumulators to f32, so an entry counts
// only if the list has it with f32 accumulators too.
std::vector<Entry> convertible_entries(const std::vector<Entry>& entries);

// The device's convertible flexible entries, once each, at the multiples that `sizes_of` makes of their granularities.
std::vector<Entry> flexible_tiles(const Capabilities& device, Sizes (*sizes_of)(const Entry&));

Entry with_f32_accumulators(Entry entry);

// A workgroup of one scope instance, with the first of `multiplies` defined. It has flexible dimensions only if the KHR
// list lacks one of them, or its f32 form. Empty, and `cases` is told why, if the device cannot run it.
std::optional<Pipeline> nv2_pipeline(const Capabilities& device, Cases& cases, std::string shader,
                                     const std::vector<Entry>& multiplies);

// A kernel in workgroup scope takes a GPU's driver seconds to compile. The nv2 group has that scope in the quick tier.
inline Tier tier_of(const Entry& tile) { return tile.scope == Scope::workgroup ? Tier::full : Tier::quick; }

}  // namespace coopcheck
