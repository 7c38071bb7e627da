#pragma once

#include <optional>

#include "framework/model/device/component.hpp"
#include "framework/shader/spirv_tools.hpp"

// A user's shader, which may have any entry point, descriptor sets and bindings.
namespace coopcheck {

struct UserBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  std::string name;
};

struct UserModule {
  Spirv spirv;  // Its one entry point is "main", and bindings[i] has become binding i of set 0.
  std::vector<UserBinding> bindings;
  std::vector<std::string> push_constants;  // The members' names.
  uint32_t last_push_offset = 0;
  std::map<uint32_t, std::optional<Component>> constants;  // By constant_id; a bool has no component.
};

// The module must be valid. `entry` may be empty if it has only one. Throws UsageError for what no dispatch can supply.
UserModule user_module_of(const Spirv& module, const std::string& entry);

// "file:line" of the instruction at `word`, or empty if the module does not say.
std::string source_line_at(const Spirv& module, size_t word);

}  // namespace coopcheck
