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

// A bundle has room for the expected values of so many.
inline constexpr uint32_t most_users_elements = 4U << 20U;

// These take a valid module, and use no library, so that the reference driver can too.

// With no entry point but `wanted`, which becomes "main". It may be empty if there is only one. Throws UsageError.
Spirv with_one_entry(const Spirv& module, const std::string& wanted);

// Of a module with one entry point. Throws UsageError for what no dispatch can supply.
UserModule user_module_of(const Spirv& module);

size_t count_entry_points(const Spirv& module);
bool has_matrices(const Spirv& module);

// "file:line" of the instruction at `word`, or empty if the module does not say.
std::string source_line_at(const Spirv& module, size_t word);

}  // namespace coopcheck
