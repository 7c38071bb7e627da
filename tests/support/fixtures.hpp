#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <random>
#include <string>

#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/device/capabilities.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/result.hpp"

namespace coopcheck {

// A test with an empty folder of its own.
class InFolder : public testing::Test {
 protected:
  InFolder() { std::filesystem::create_directories(folder); }
  ~InFolder() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] std::filesystem::path file_with(std::string_view content, const char* name = "input") const {
    write_file_atomically(folder / name, content);
    return folder / name;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("coopcheck test " + std::to_string(std::random_device{}()));
};

// The message of the UsageError that `action` throws.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

// Markup of every format, a terminal escape, a NUL, invalid UTF-8, a character that XML forbids, and a valid "é".
inline const std::string hostile_text =
    std::string("<a&\"'>]]> |`,\x1b[2J") + '\0' + "\xff\xc3 \xef\xbf\xbf \xc3\xa9\r\nend";

inline constexpr Entry f16_entry{16, 8, 32, Component::f16, Component::f16, Component::f32, Component::f32};
inline constexpr Entry s8_entry{16, 16, 32, Component::s8, Component::u8, Component::s32, Component::s32, true};
inline constexpr Entry bf16_entry{16, 16, 16, Component::bf16, Component::bf16, Component::f32, Component::f32};

inline Entry at_workgroup_scope(Entry entry, uint32_t invocations) {
  entry.scope = Scope::workgroup;
  entry.invocations = invocations;
  return entry;
}

// Every number differs from the others, so that a swap shows.
inline Capabilities example_capabilities() {
  return {.identity = {"Example GPU", DeviceType::discrete_gpu, 101, 102, 103, 104, 105, "Acme", "1.2.3"},
          .extensions = {"VK_KHR_cooperative_matrix", "VK_NV_cooperative_matrix2"},
          .features = {Feature::cooperative_matrix, Feature::bfloat16_matrix, Feature::nv2_reductions,
                       Feature::nv2_flexible_dimensions, Feature::nv2_workgroup_scope},
          .limits = {32, 2, 3, 4, 5, 6, 7, 8, {9, 10, 11}, 0xffffffff, 13, 14, 15, 16, 17},
          .entries = {f16_entry, s8_entry, f16_entry, bf16_entry, at_workgroup_scope(f16_entry, 0)},
          .flexible_entries = {f16_entry, at_workgroup_scope(f16_entry, 128)},
          .properties2 = {{Scope::workgroup, 256, 64, true, {at_workgroup_scope(s8_entry, 256)}}},
          .unknown_entries = {"16x16x16 of component type 77"}};
}

// Gives made-up results what a run would: a parameter for each part of the name, and the entry among them.
inline std::vector<Result> with_parameters(std::vector<Result> results) {
  for (Result& result : results) {
    const std::vector<std::string_view> parts = split(result.name, '/');
    for (size_t i = 1; i < parts.size(); ++i) {
      if (const std::optional<Entry> entry = entry_named(parts[i])) result.entry = entry;
      const bool is_type = split(parts[i], '_').size() == 3;
      result.params.emplace_back(entry_named(parts[i]) ? "entry" : (is_type ? "type" : std::to_string(i)), parts[i]);
    }
  }
  return results;
}

}  // namespace coopcheck
