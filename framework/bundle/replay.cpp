#include "framework/bundle/replay.hpp"

#include <fmt/format.h>

#include "framework/model/errors.hpp"
#include "framework/shader/admission.hpp"
#include "framework/shader/module.hpp"

namespace coopcheck {
namespace {

void require(bool holds, std::string_view problem) {
  if (!holds) throw SuiteError(fmt::format("the bundle does not fit the device: {}", problem));
}

// A shader is written for a subgroup size, whether or not its pipeline could require it.
void fit_subgroups(Bundle& bundle, const Capabilities& device) {
  const Limits& limits = device.limits;
  uint32_t& required = bundle.pipeline.required_subgroup_size;
  const bool is_fixed = limits.min_subgroup_size == limits.max_subgroup_size;
  if (required == 0) {
    const std::array sizes{limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size};
    const bool was_fixed = bundle.subgroup_sizes[1] == bundle.subgroup_sizes[2];
    if (sizes == bundle.subgroup_sizes) return;
    require(was_fixed && !bundle.pipeline.allow_varying_subgroup_size, "it has other subgroup sizes");
    required = bundle.subgroup_sizes[0];
  }
  if (device.can_require_subgroup_size()) return;
  require(is_fixed && limits.subgroup_size == required, fmt::format("it cannot require {} lanes a subgroup", required));
  required = 0;
}

void fit(Bundle& bundle, const ModuleInfo& module, const Capabilities& device) {
  FeatureSet& needed = bundle.pipeline.features;
  if (!bundle.dispatch.addresses.empty()) needed.add(Feature::buffer_device_address);
  if (bundle.pipeline.route >= Route::shader_object) needed.add(Feature::shader_object);
  for (const Feature feature : needed.list()) require(device.has(feature), "it lacks the feature " + describe(feature));
  fit_subgroups(bundle, device);
  bundle.subgroup_sizes = {device.limits.subgroup_size, device.limits.min_subgroup_size,
                           device.limits.max_subgroup_size};
  if (!device.has(Feature::scalar_block_layout)) validate(bundle.spirv, false);
  check_against_device(module, bundle.pipeline, device);

  const std::vector<Buffer>& buffers = bundle.dispatch.buffers;
  if (const uint64_t lead = bundle.dispatch.lead_mebibytes; lead != 0) {
    require(lead < device.buffer_mebibytes, "it has no room for the first buffer");
    const uint64_t range = (lead << 20U) + buffers[0].bytes.size();
    require(!module.binding_is_uniform.contains(0) ||
                (!module.binding_is_uniform.at(0) && range <= device.limits.max_storage_buffer_range),
            "maxStorageBufferRange");
  }
  for (const Buffer& buffer : buffers) {
    require(buffer.bytes.size() <= device.limits.max_storage_buffer_range, "maxStorageBufferRange");
    require(buffer.descriptor_offset % std::max(device.limits.min_storage_buffer_offset_alignment, 1U) == 0,
            "minStorageBufferOffsetAlignment");
  }
}

// Code cannot be in a bundle. This coopcheck has it if the device gives a case of that name the very same data.
decltype(Dispatch::inspect) inspection_for(const Bundle& bundle, const Capabilities& device) {
  if (const std::optional<Case> test = case_named(device, bundle.name); test && test->prepare) {
    Random random(test->name, bundle.seed);
    const Dispatch same = test->prepare(random);
    if (same.inspect && std::ranges::equal(same.buffers, bundle.dispatch.buffers, {}, &Buffer::bytes, &Buffer::bytes)) {
      return same.inspect;
    }
  }
  return [](std::span<const Bytes>) {
    return unsupported_verdict("the bundle's own checks pass, but the rest takes its case, which this device lacks");
  };
}

}  // namespace

ModuleInfo checked_module(const Bundle& bundle) {
  try {
    ModuleInfo module = inspect_specialized(bundle.spirv, bundle.pipeline, true);
    for (const auto& [binding, is_uniform] : module.binding_is_uniform) {
      if (binding < bundle.dispatch.buffers.size()) continue;
      throw InvalidBundle(fmt::format("the bundle has no buffer for binding {}", binding));
    }
    return module;
  } catch (const SuiteError& problem) {
    throw InvalidBundle(fmt::format("the bundle's shader.spv is invalid: {}", problem.what()));
  }
}

void require_bounds(const Bundle& bundle) {
  if (!bundle.recorded) return;
  throw UsageError("a recorded dispatch has no bounds for its results; use `coopcheck check` or `coopcheck remake`");
}

std::string fit_to(Bundle& bundle, const Capabilities& device) {
  const ModuleInfo module = checked_module(bundle);
  try {
    fit(bundle, module, device);
  } catch (const SuiteError& misfit) {
    return misfit.what();
  }
  return "";
}

std::string misfit_of(const Bundle& bundle, const Capabilities& device) {
  Bundle copy = bundle;
  return fit_to(copy, device);
}

Case replayed_case(Bundle bundle, const Capabilities& device) {
  if (std::string misfit = fit_to(bundle, device); !misfit.empty())
    return {.name = bundle.name, .unsupported = std::move(misfit)};
  if (bundle.inspected) bundle.dispatch.inspect = inspection_for(bundle, device);
  return {.name = bundle.name,
          .pipeline = std::make_shared<const Pipeline>(bundle.pipeline),
          .prepare = [dispatch = std::move(bundle.dispatch)](Random&) { return dispatch; },
          .disputed = bundle.disputed};
}

}  // namespace coopcheck
