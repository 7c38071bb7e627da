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
  std::optional<Component> type;  // Of the scalars of its last member.
};

struct UserConstant {
  std::string name;
  std::optional<Component> type;  // A bool has none.
  uint32_t default_bits = 0;
};

struct UserModule {
  Spirv spirv;  // Its one entry point is "main", and bindings[i] has become binding i of set 0.
  std::vector<UserBinding> bindings;
  std::vector<std::string> push_constants;  // The members' names.
  uint32_t last_push_offset = 0;
  std::map<uint32_t, UserConstant> constants;  // By constant_id.
};

inline constexpr size_t most_users_buffers = 16;
inline constexpr size_t most_users_bytes = size_t{256} << 20U;  // In all buffers.

// These take a valid module.

// With no entry point but `wanted`, which becomes "main". It may be empty if there is only one. Throws UsageError.
Spirv with_one_entry(const Spirv& module, const std::string& wanted);

// Of a module with one entry point. Throws UsageError for what no dispatch can supply.
UserModule user_module_of(const Spirv& module);

// Of a module with one entry point: one in which every other workgroup does nothing.
Spirv for_one_workgroup(const Spirv& module, const std::array<uint32_t, 3>& id);

size_t count_entry_points(const Spirv& module);
bool has_matrices(const Spirv& module);

// The undefined values in it, and the variables that it reads before any instruction may have written them.
size_t count_unwritten_reads(const Spirv& module);

// "file:line" of the instruction at `word`, or empty if the module does not say.
std::string source_line_at(const Spirv& module, size_t word);

}  // namespace coopcheck
