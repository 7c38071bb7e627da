#include "reference/driver/engine/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace coopcheck::driver {
namespace {

using spv::Capability;
using spv::ExecutionMode;

constexpr std::string_view capability_rule = "VUID-VkShaderModuleCreateInfo-pCode-08740";

// The capabilities that no feature's row lists, and the bit of VkSubgroupFeatureFlags that each needs.
const std::map<Capability, uint32_t> without_feature{
    {Capability::Matrix, 0},
    {Capability::Shader, 0},
    {Capability::DeviceGroup, 0},
    {Capability::StorageBufferArrayDynamicIndexing, 0},
    {Capability::UniformBufferArrayDynamicIndexing, 0},
    {Capability::DenormPreserve, 0},
    {Capability::SignedZeroInfNanPreserve, 0},
    {Capability::DenormFlushToZero, 0},
    {Capability::RoundingModeRTE, 0},
    {Capability::RoundingModeRTZ, 0},
    {Capability::GroupNonUniform, 0x1},
    {Capability::GroupNonUniformVote, 0x2},
    {Capability::GroupNonUniformArithmetic, 0x4},
    {Capability::GroupNonUniformBallot, 0x8},
    {Capability::GroupNonUniformShuffle, 0x10},
    {Capability::GroupNonUniformShuffleRelative, 0x20},
    {Capability::GroupNonUniformClustered, 0x40},
    {Capability::GroupNonUniformQuad, 0x80},
};

// Any one of these features allows the capability.
FeatureSet features_allowing(Capability capability) {
  using enum Capability;
#define ROW(name, structure, member, when, ...) {Feature::name, {__VA_ARGS__}},
  static const std::vector<std::pair<Feature, std::set<Capability>>> rows{COOPCHECK_FEATURES(ROW)};
#undef ROW
  FeatureSet features;
  for (const auto& [feature, capabilities] : rows) {
    if (capabilities.contains(capability)) features.add(feature);
  }
  return features;
}

bool may_vary(const Decoder& d) {
  const StageOptions& options = d.request.options;
  return options.required_subgroup_size == 0 && (options.allow_varying_subgroup_size || d.module.minor_version >= 6);
}

uint32_t effective_subgroup_size(const Request& request) {
  const uint32_t required = request.options.required_subgroup_size;
  return required != 0 ? required : request.profile.limits.subgroup_size;
}

std::array<uint32_t, 3> workgroup_size(const Decoder& d) {
  for (const Source& source : d.module.sources) {
    if (source.op != Op::OpConstantComposite && source.op != Op::OpSpecConstantComposite) continue;
    if (d.module.decoration(source.id, spv::Decoration::BuiltIn) ==
        static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      return {d.constant32(source[0]), d.constant32(source[1]), d.constant32(source[2])};
    }
  }
  if (const Source* mode = d.module.execution_mode(ExecutionMode::LocalSize))
    return {(*mode)[2], (*mode)[3], (*mode)[4]};
  const Source* mode = d.module.execution_mode(ExecutionMode::LocalSizeId);
  if (mode == nullptr) violate("VUID-StandaloneSpirv-None-10685", "the entry point has no workgroup size");
  d.require_feature(Feature::maintenance4, "VUID-RuntimeSpirv-LocalSizeId-06434", "LocalSizeId");
  return {d.constant32((*mode)[2]), d.constant32((*mode)[3]), d.constant32((*mode)[4])};
}

void check_workgroup(const Geometry& geometry, const Request& request) {
  const Limits& limits = request.profile.limits;
  const StageOptions& options = request.options;
  constexpr std::array axis_rules{"VUID-RuntimeSpirv-x-06429", "VUID-RuntimeSpirv-y-06430",
                                  "VUID-RuntimeSpirv-z-06431"};
  for (size_t axis = 0; axis < axis_rules.size(); ++axis) {
    if (geometry.size[axis] == 0 || geometry.size[axis] > limits.max_compute_workgroup_size[axis]) {
      violate(axis_rules[axis], "the workgroup has a side of {}", geometry.size[axis]);
    }
  }
  if (geometry.invocations() > limits.max_compute_workgroup_invocations) {
    violate("VUID-RuntimeSpirv-x-06432", "the workgroup has {} invocations", geometry.invocations());
  }
  const uint32_t required = options.required_subgroup_size;
  if (required != 0 && geometry.subgroups() > limits.max_compute_workgroup_subgroups) {
    complain("VUID-VkPipelineShaderStageCreateInfo-pNext-02756", "the workgroup has {} subgroups",
             geometry.subgroups());
  }
  const bool varies = options.allow_varying_subgroup_size;
  const uint32_t multiple = varies ? limits.max_subgroup_size : geometry.subgroup_size;
  if (options.require_full_subgroups && geometry.size[0] % multiple != 0) {
    const char* unpinned = varies ? "flags-02758" : "flags-02759";
    complain(std::string("VUID-VkPipelineShaderStageCreateInfo-") + (required != 0 ? "pNext-02757" : unpinned),
             "full subgroups need a workgroup width that is a multiple of {}, not {}", multiple, geometry.size[0]);
  }
}

// An entry that a shader may use, perhaps in multiples of its sizes.
struct Offer {
  Entry entry;
  bool flexible;

  [[nodiscard]] bool fits(uint32_t size, uint32_t offered) const {
    return flexible ? offered != 0 && size % offered == 0 : size == offered;
  }
};

std::vector<Offer> offers(const Decoder& d, Scope scope) {
  const Request& request = d.request;
  const bool flexible = request.enabled.has(Feature::nv2_flexible_dimensions);
  std::vector<Offer> found;
  const auto add = [&](const std::vector<Entry>& entries, bool in_multiples, bool for_any_workgroup) {
    for (const Entry& entry : entries) {
      const bool suits_workgroup =
          scope == Scope::subgroup || for_any_workgroup || entry.invocations == d.program.geometry.invocations();
      if (entry.scope == scope && suits_workgroup) found.push_back({entry, in_multiples});
    }
  };
  add(request.profile.entries, false, true);
  if (flexible) add(request.profile.flexible_entries, true, false);
  if (request.enabled.has(Feature::maintenance1_properties2)) {
    for (const Properties2Query& query : request.profile.properties2) {
      if (query.subgroup_size == (may_vary(d) ? 0 : effective_subgroup_size(request))) {
        add(query.entries, flexible, false);
      }
    }
  }
  return found;
}

std::string_view shape_rule(const Request& request, bool for_multiply) {
  if (request.enabled.has(Feature::maintenance1_properties2)) {
    return for_multiply ? "VUID-RuntimeSpirv-cooperativeMatrixProperties2-13383"
                        : "VUID-RuntimeSpirv-cooperativeMatrixProperties2-13382";
  }
  if (request.enabled.has(Feature::nv2_flexible_dimensions)) {
    return for_multiply ? "VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensions-10166"
                        : "VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensions-10165";
  }
  return for_multiply ? "VUID-RuntimeSpirv-OpCooperativeMatrixMulAddKHR-10060"
                      : "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10163";
}

bool is_offered(const MatrixType& type, const Offer& offer) {
  const Entry& entry = offer.entry;
  const std::array offered_types{entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()};
  return std::ranges::any_of(offered_types, [&](const MatrixType& offered) {
    const bool same_component = is_integer(offered.component) && is_integer(type.component)
                                    ? bytes_of(offered.component) == bytes_of(type.component)
                                    : offered.component == type.component;
    return same_component && offered.use == type.use && offer.fits(type.rows, offered.rows) &&
           offer.fits(type.columns, offered.columns);
  });
}

void check_scope(const Decoder& d, Scope scope) {
  const Geometry& geometry = d.program.geometry;
  const uint32_t size = effective_subgroup_size(d.request);
  if (scope == Scope::workgroup) {
    d.require_feature(Feature::nv2_workgroup_scope, "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164",
                      "workgroup scope");
    if (geometry.size[0] % size != 0 || !std::has_single_bit(geometry.invocations()) ||
        geometry.invocations() > d.request.profile.limits.workgroup_scope_max_workgroup_size) {
      violate("VUID-VkPipelineShaderStageCreateInfo-module-10169",
              "a workgroup of {} invocations, {} wide, cannot hold it", geometry.invocations(), geometry.size[0]);
    }
  } else if (geometry.size[0] % size != 0) {
    complain("VUID-VkPipelineShaderStageCreateInfo-module-08987",
             "the workgroup's width, {}, is no multiple of the subgroup size, {}", geometry.size[0], size);
  }
  if (d.module.minor_version < 6 && !d.request.options.require_full_subgroups) {
    complain(d.request.options.shader_object ? "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10771"
                                             : "VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770",
             "before SPIR-V 1.6, the stage must require full subgroups");
  }
}

void check_matrix_type(const Decoder& d, const MatrixType& type) {
  check_scope(d, type.scope);
  if (!d.module.declares(Capability::VulkanMemoryModel)) violate(rule::invalid_module, "it needs VulkanMemoryModel");
  if (std::ranges::none_of(offers(d, type.scope), [&](const Offer& offer) { return is_offered(type, offer); })) {
    complain(shape_rule(d.request, false), "the device does not advertise {}", name_of(type));
  }
  const uint32_t largest = d.request.profile.limits.flexible_dimensions_max_dimension;
  if (d.request.enabled.has(Feature::nv2_flexible_dimensions) && std::max(type.rows, type.columns) > largest) {
    complain("VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensionsMaxDimension-10167", "{} has a side beyond {}",
             name_of(type), largest);
  }
}

void check_nv_type(const Decoder& d, const MatrixType& type) {
  const auto matches = [&](MatrixType offered) {
    offered.use = type.use;
    return offered == type;
  };
  if (std::ranges::none_of(matrix_types(d.request.profile.nv_entries), matches))
    complain("VUID-RuntimeSpirv-OpTypeCooperativeMatrixNV-06316", "the device does not advertise {}", name_of(type));
}

void check_shared_memory(const Decoder& d, bool has_workgroup_matrices) {
  const Limits& limits = d.request.profile.limits;
  uint64_t bytes = 0;
  for (const RegionDeclaration& region : d.program.regions) {
    bytes = region.offset == 0 ? std::max<uint64_t>(bytes, region.bytes) : bytes + region.bytes;
    if (region.zeroed) {
      d.require_feature(Feature::zero_initialize_workgroup_memory,
                        "VUID-RuntimeSpirv-shaderZeroInitializeWorkgroupMemory-06372",
                        "a shared variable's initializer");
    }
  }
  const uint32_t reserved = has_workgroup_matrices ? limits.workgroup_scope_reserved_shared_memory : 0;
  if (bytes + reserved > limits.max_compute_shared_memory_size) {
    complain(reserved != 0 ? "VUID-RuntimeSpirv-maxComputeSharedMemorySize-10168" : "VUID-RuntimeSpirv-Workgroup-06530",
             "shared variables take {} bytes, of {}", bytes, limits.max_compute_shared_memory_size - reserved);
  }
}

void check_float_controls(const Module& module, const Capabilities& profile) {
  uint32_t number = 6293;
  for (const FloatControlInfo& info : float_controls) {
    for (const uint32_t bits : float_control_widths) {
      if (module.declares(info.control, bits) && !profile.has(info.control, bits)) {
        const std::string property = property_name(info.control, bits);
        complain(fmt::format("VUID-RuntimeSpirv-{}-{:05}", property, number), "the device lacks {}", property);
      }
      ++number;
    }
  }
}

}  // namespace

void check_capabilities(const Module& module, const Request& request) {
  check_float_controls(module, request.profile);
  for (const Capability capability : module.capabilities) {
    if (const auto plain = without_feature.find(capability); plain != without_feature.end()) {
      if ((plain->second & ~request.profile.limits.subgroup_supported_operations) == 0) continue;
      violate(capability_rule, "OpCapability {}: the device lacks these subgroup operations", name_of(capability));
    }
    const FeatureSet any_of = features_allowing(capability);
    if (any_of.empty()) {
      violate(rule::not_implemented, "OpCapability {}: the reference driver lacks it", name_of(capability));
    }
    if (any_of.without(request.enabled) == any_of) {
      complain(capability_rule, "OpCapability {} needs {}, which is not enabled", name_of(capability),
               describe(any_of.list().front()));
    }
  }
}

Geometry choose_geometry(Decoder& decoder) {
  const Limits& limits = decoder.request.profile.limits;
  Geometry geometry{workgroup_size(decoder), effective_subgroup_size(decoder.request)};
  check_workgroup(geometry, decoder.request);
  if (!may_vary(decoder)) return geometry;
  const SubgroupChoice choice = decoder.program.style.subgroup_size;
  const uint32_t largest = std::min(limits.max_subgroup_size, most_lanes);
  while (choice == SubgroupChoice::largest && geometry.subgroup_size < largest &&
         geometry.size[0] % (2 * geometry.subgroup_size) == 0) {
    geometry.subgroup_size *= 2;
  }
  if (choice == SubgroupChoice::smallest && limits.min_subgroup_size != 0) {
    geometry.subgroup_size = limits.min_subgroup_size;
  }
  return geometry;
}

void check_declarations(Decoder& decoder) {
  bool has_workgroup_matrices = false;
  for (const Source& source : decoder.module.sources) {
    decoder.current = &source;
    if (source.op == Op::OpTypeCooperativeMatrixNV) check_nv_type(decoder, decoder.type_of(source.id).matrix);
    if (source.op != Op::OpTypeCooperativeMatrixKHR) continue;
    const MatrixType& type = decoder.type_of(source.id).matrix;
    check_matrix_type(decoder, type);
    has_workgroup_matrices = has_workgroup_matrices || type.scope == Scope::workgroup;
  }
  decoder.current = nullptr;
  check_shared_memory(decoder, has_workgroup_matrices);
}

void check_multiply(const Decoder& decoder, const Entry& multiply) {
  if (decoder.current->op == Op::OpCooperativeMatrixMulAddNV) {
    if (std::ranges::count(decoder.request.profile.nv_entries, multiply) > 0) return;
    return complain("VUID-RuntimeSpirv-OpTypeCooperativeMatrixMulAddNV-10059", "the device does not advertise {}",
                    name_of(multiply));
  }
  const auto matches = [&](const Offer& offer) {
    const Entry& entry = offer.entry;
    return entry.a == multiply.a && entry.b == multiply.b && entry.c == multiply.c && entry.result == multiply.result &&
           entry.saturating == multiply.saturating && offer.fits(multiply.m, entry.m) &&
           offer.fits(multiply.n, entry.n) && offer.fits(multiply.k, entry.k);
  };
  if (std::ranges::none_of(offers(decoder, multiply.scope), matches)) {
    complain(shape_rule(decoder.request, true), "the device does not advertise {}", name_of(multiply));
  }
}

}  // namespace coopcheck::driver
