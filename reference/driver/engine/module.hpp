#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "framework/model/device/float_controls.hpp"
#include "reference/driver/engine/program.hpp"
#include "reference/driver/engine/violation.hpp"

namespace coopcheck::driver {

// One instruction of the SPIR-V module.
struct Source {
  Op op{};
  uint32_t type_id = 0;
  uint32_t id = 0;
  std::span<const uint32_t> operands;  // Those after the type and the result.
  uint32_t word = 0;

  uint32_t operator[](size_t index) const {
    if (index >= operands.size()) violate(rule::invalid_module, "an operand is missing");
    return operands[index];
  }
  [[nodiscard]] size_t size() const { return operands.size(); }
  [[nodiscard]] std::span<const uint32_t> from(size_t index) const {
    return operands.subspan(std::min(index, operands.size()));
  }
  [[nodiscard]] std::string_view text(size_t index) const;
};

// A module cut into instructions. It refers to the words that it was given.
class Module {
 public:
  static constexpr uint32_t whole = ~0U;

  Module(std::span<const uint32_t> words, std::string_view entry_point);

  // The decoration's first operand, or 0 if it has none.
  [[nodiscard]] std::optional<uint32_t> decoration(uint32_t id, spv::Decoration name, uint32_t member = whole) const;
  [[nodiscard]] const Source* execution_mode(spv::ExecutionMode mode) const;
  [[nodiscard]] bool declares(spv::Capability capability) const { return capabilities.contains(capability); }
  [[nodiscard]] bool declares(FloatControl control, uint32_t bits) const;
  [[nodiscard]] const Source& definition(uint32_t id) const;

  uint32_t minor_version = 0;
  uint32_t bound = 0;
  uint32_t entry_function = 0;
  bool has_vulkan_model = false;
  std::vector<Source> sources;  // Without the debugging instructions.
  std::set<spv::Capability> capabilities;
  std::set<std::string_view> extensions;

 private:
  void note(const Source& source, std::string_view entry_point);

  std::vector<uint32_t> definitions_;
  std::map<std::tuple<uint32_t, uint32_t, spv::Decoration>, uint32_t> decorations_;
  std::vector<Source> modes_;
};

std::string name_of(spv::Capability capability);

}  // namespace coopcheck::driver
