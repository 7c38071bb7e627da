#pragma once

#include "framework/model/device/capabilities.hpp"

namespace coopcheck {

// A device with every feature and these entries.
inline Capabilities device_with(std::vector<Entry> entries) {
  Capabilities device{
      .identity = {.api_version = (1U << 22U) | (3U << 12U)},
      .limits = {32, 32, 32, 8, 0x20, 0xff, 32768, 256, {256, 256, 64}, 1U << 27U, 4, 0x20, 128, 256, 1024},
      .entries = std::move(entries)};
  for (const FeatureInfo& info : all_features()) {
    device.features.add(info.feature);
    if (!info.extension.empty()) add_distinct(device.extensions, std::string(info.extension));
  }
  return device;
}

}  // namespace coopcheck
