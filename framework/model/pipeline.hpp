#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "framework/model/device/feature.hpp"
#include "framework/model/device/shape.hpp"
#include "framework/model/device/work.hpp"

namespace coopcheck {

// All that decides the code that a driver compiles. Cases with equal keys share one pipeline.
struct Pipeline {
  std::string shader;  // A path under shaders/: GLSL (.comp) or SPIR-V assembly (.spvasm).
  // GLSL sees macros; assembly has each ${NAME} replaced. One without a value is a switch, which the shader must use.
  std::map<std::string, std::string> defines;
  std::map<uint32_t, uint32_t> specialization;  // By constant_id; all are 32 bits wide.
  uint32_t spirv_minor_version = 6;
  uint32_t required_subgroup_size = 0;  // 0 requires none.
  bool allow_varying_subgroup_size = false;
  bool require_full_subgroups = true;
  bool optimize = false;  // Through spirv-opt's performance passes.
  Route route = Route::pipeline;
  uint32_t compute_queue = 0;  // Counts the queue families that have compute.
  // What the device must have. A case that needs more is left out; of the opt-in features, only these are enabled.
  // With pipeline_robustness, the pipeline asks for the robust buffer access among them, and the device does not.
  FeatureSet features;
  std::set<MatrixType> matrices;  // Those of `defines`, by which the tiers reckon its cost. No bundle keeps them.

  Pipeline& define(const std::string& name, std::string value = "") {
    defines[name] = std::move(value);
    return *this;
  }
  Pipeline& define(const std::string& name, uint32_t value) { return define(name, std::to_string(value)); }
  Pipeline& specialize(uint32_t id, uint32_t value) {
    specialization[id] = value;
    return *this;
  }
  Pipeline& require(FeatureSet more) {
    features.add(more);
    return *this;
  }
  auto operator<=>(const Pipeline&) const = default;
};

// The features of the logical device that runs the pipeline. Enabling all that do no harm keeps such devices few.
inline FeatureSet enabled_features(const Pipeline& pipeline, FeatureSet advertised) {
  return advertised.without(opt_in_features.without(pipeline.features));
}

}  // namespace coopcheck
