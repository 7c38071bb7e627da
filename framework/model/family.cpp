#include "framework/model/family.hpp"

#include <algorithm>

namespace coopcheck {
namespace {

std::vector<const Family*>& registry() {
  static std::vector<const Family*> families;
  return families;
}

constexpr uint32_t vulkan_1_3 = (1U << 22U) | (3U << 12U);

std::string first_missing(FeatureSet needed, const Capabilities& device) {
  const FeatureSet missing = needed.without(device.features);
  return "the feature " +
         describe(missing.has(Feature::cooperative_matrix) ? Feature::cooperative_matrix : missing.list().front());
}

}  // namespace

std::string numbered(std::string_view prefix, uint64_t number) {
  return std::string(prefix).append(std::to_string(number));
}

Case& Cases::start_case(const Params& params) {
  Case& added = cases_.emplace_back(Case{.name = std::string(family_->name), .family = family_});
  for (const Param& param : params) added.name.append("/").append(param.text);
  return added;
}

void Cases::add(const Params& params, const Pipeline& pipeline, Prepare prepare, Tier tier) {
  if (!device_->features.has_all(pipeline.features)) {
    lacks(first_missing(pipeline.features, *device_));
    return;
  }
  // Cases of one pipeline nearly always come in a row.
  std::shared_ptr<const Pipeline> shared = cases_.empty() ? nullptr : cases_.back().pipeline;
  if (!shared || *shared != pipeline) {
    const auto found = pipelines_.find(&pipeline);
    shared = found != pipelines_.end() ? *found : *pipelines_.insert(std::make_shared<const Pipeline>(pipeline)).first;
  }
  Case& added = start_case(params);
  added.tier = tier;
  added.pipeline = std::move(shared);
  added.prepare = std::move(prepare);
}

void Cases::add_query(const Params& params, Query query) { start_case(params).query = std::move(query); }

void Cases::lacks(std::string what) {
  if (lacking_.empty()) lacking_ = std::move(what);
}

std::vector<Case> Cases::finish() && {
  if (cases_.empty()) {
    lacks("an entry whose types and shape fit this family");
    start_case({}).unsupported = "the device lacks " + lacking_;
  }
  return std::move(cases_);
}

Family::Family(std::string_view family_name, FamilyTraits family_traits, Enumerate function) noexcept
    : name(family_name), traits(family_traits), enumerate(function) {
  auto& families = registry();
  families.insert(std::ranges::upper_bound(families, name, {}, &Family::name), this);
}

std::vector<Case> Family::cases(const Capabilities& device) const {
  Cases collected(*this, device);
  if (!device.features.has_all(traits.needs)) {
    collected.lacks(first_missing(traits.needs, device));
  } else if (device.identity.api_version < vulkan_1_3 && !traits.needs.empty()) {
    collected.lacks("Vulkan 1.3");
  } else {
    enumerate(device, collected);
  }
  return std::move(collected).finish();
}

const std::vector<const Family*>& all_families() { return registry(); }

const Family* family_named(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Family::name);
  return found == registry().end() ? nullptr : *found;
}

}  // namespace coopcheck
