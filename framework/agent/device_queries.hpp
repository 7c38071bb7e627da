#pragma once

#include "framework/agent/instance.hpp"

namespace coopcheck {

Identity identity_of(const DeviceHandle& device);
std::vector<std::string> extensions_of(const DeviceHandle& device);
std::vector<uint32_t> compute_queue_families(const DeviceHandle& device);
protocol::Description description_of(const DeviceHandle& device);
RawEntries raw_entries(const DeviceHandle& device, const EntryQuery& query);

}  // namespace coopcheck
