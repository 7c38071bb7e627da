#pragma once

#include <optional>

#include "reference/driver/icd/api.hpp"

namespace coopcheck::driver {

// All that a pipeline or a shader object is compiled from.
struct Stage {
  std::vector<uint32_t> spirv;
  std::string entry_point;
  Specialization specialization;
  StageOptions options;
  std::optional<Robustness> robustness;  // In place of the device's.
};

// `chain` may require a subgroup size.
Stage stage_of(std::span<const uint32_t> spirv, const char* entry_point, const VkSpecializationInfo* specialization,
               const void* chain);

struct Compiled {
  Stage stage;
  std::shared_ptr<const Program> program;  // Null if the driver keeps going after a module that it cannot decode.
};

// Throws Diagnosis or Refusal.
std::shared_ptr<const Compiled> compile(VkDevice device, Stage stage);

// The stage as words. Reading them back gives a stage that is marked as deserialized, or nothing if they are damaged.
std::vector<uint32_t> serialize(const Stage& stage);
std::optional<Stage> deserialize(std::span<const uint32_t> words);
uint64_t hash_of(std::span<const uint32_t> words);

}  // namespace coopcheck::driver
