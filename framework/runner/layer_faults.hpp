#pragma once

#include "framework/model/family.hpp"
#include "framework/protocol/messages.hpp"

// What older validation layers get wrong. `layer` is the layer's Vulkan version, or 0 if there is none.
namespace coopcheck {

bool is_known_layer_fault(uint32_t layer, const protocol::Remark& remark);
// A line for the summary, if the layer has any of these faults.
std::optional<std::string> note_on_layer(uint32_t layer);
// Why the case cannot run under that layer, if it cannot.
std::optional<std::string> hidden_by_layer(uint32_t layer, const Case& test);

}  // namespace coopcheck
