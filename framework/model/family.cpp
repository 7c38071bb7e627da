#include "framework/model/family.hpp"

#include <algorithm>

#include "framework/model/testable.hpp"

namespace coopcheck {
namespace {

std::vector<const Family*>& registry() {
  static std::vector<const Family*> families;
  return families;
}

std::string first_missing(FeatureSet needed, const Capabilities& device) {
  const FeatureSet missing = needed.without(device.features);
  return "the feature " +
         describe(missing.has(Feature::cooperative_matrix) ? Feature::cooperative_matrix : missing.list().front());
}

void extend(Case& test, const Params& params, Tier tier) {
  for (const Param& param : params) {
    test.name.append(param.key == test.family->traits.joined ? "_" : "/").append(param.text);
  }
  test.params.insert(test.params.end(), params.begin(), params.end());
  test.tier = std::max(test.tier, tier);
}

std::vector<Case> collect(const Family& family, const Capabilities& advertised, Tier asked, const Names* sought) {
  // A family that needs nothing only asks questions, and any answer may be the one that it is there to judge.
  const bool only_asks = family.traits.needs.empty();
  const Capabilities device = only_asks ? advertised : testable_part(advertised);
  Cases cases(family, device, asked, sought);
  if (!device.features.has_all(family.traits.needs)) {
    cases.lacks(first_missing(family.traits.needs, device));
  } else if (!only_asks && device.identity.api_version < vulkan_1_3) {
    cases.lacks("Vulkan 1.3");
  } else if (const std::string limit = broken_limit(device.limits); !only_asks && !limit.empty()) {
    cases.lacks("valid limits: " + limit);
  } else if (family.traits.lean && (device.identity.is_software() || sought != nullptr)) {
    for (Cases form : {cases.with({}, Tier::full), cases.lean()}) family.enumerate(device, form);
  } else {
    family.enumerate(device, cases);
  }
  return std::move(cases).finish();
}

}  // namespace

std::string numbered(std::string_view prefix, uint64_t number) {
  return std::string(prefix).append(std::to_string(number));
}

struct Cases::List {
  struct ByValue {
    using is_transparent = void;
    bool operator()(const auto& left, const auto& right) const { return *left < *right; }
  };

  const Capabilities* device = nullptr;
  Tier asked = Tier::full;
  std::optional<Names> sought;  // Those that are not found yet.
  std::vector<Case> cases;
  std::string lacking;
  std::set<std::shared_ptr<const Pipeline>, ByValue> pipelines;
  // Cases of one pipeline nearly always come in a row.
  Pipeline last_given;  // Only if features were added to it.
  FeatureSet last_features;
  std::shared_ptr<const Pipeline> last_shared;

  void keep(Case test) {
    if (sought) sought->erase(test.name);
    cases.push_back(std::move(test));
  }
};

Cases::Cases(const Family& family, const Capabilities& device, Tier asked, const Names* sought)
    : list_(std::make_shared<List>(List{.device = &device, .asked = asked})),
      start_{.name = std::string(family.name), .family = &family} {
  if (sought != nullptr) list_->sought = *sought;
}

Cases Cases::with(const Params& params, Tier tier) const {
  Cases more = *this;
  extend(more.start_, params, tier);
  return more;
}

Cases Cases::requiring(FeatureSet features) const {
  Cases more = *this;
  more.features_.add(features);
  return more;
}

Cases Cases::disputed(std::string readings) const {
  Cases more = *this;
  more.start_.disputed = std::move(readings);
  return more;
}

Cases Cases::weighing(double weight, Params shows) const {
  Cases more = *this;
  more.start_.weight = weight;
  more.start_.shows = std::move(shows);
  return more;
}

Cases Cases::only(std::string_view conditions) const {
  Cases more = *this;
  more.conditions_.append(conditions).append(",");
  return more;
}

Cases Cases::changing(std::function<bool(Pipeline&)> change) const {
  Cases more = *this;
  more.change_ = [first = std::move(change), then = change_](Pipeline& x) { return first(x) && (!then || then(x)); };
  return more;
}

Cases Cases::lean() const {
  Cases more = changing([](Pipeline& pipeline) { return pipeline.define("LEAN", 1), true; });
  more.start_.is_lean = true;
  return more;
}

Tier Cases::asked() const { return list_->asked; }

const Names* Cases::sought() const { return list_->sought ? &*list_->sought : nullptr; }

bool Cases::wanted() const {
  if (contradicts(start_.params, conditions_)) return false;
  if (!list_->sought) return true;
  const auto next = list_->sought->lower_bound(start_.name);
  return next != list_->sought->end() && next->starts_with(start_.name);
}

std::optional<Case> Cases::started(const Params& params, Tier tier) const {
  Case test = start_;
  extend(test, params, tier);
  if (test.is_lean) extend(test, {{"shader", "lean"}}, tier);
  if (contradicts(test.params, conditions_) || (list_->sought && !list_->sought->contains(test.name)))
    return std::nullopt;
  return test;
}

// Null if the case is left out.
std::shared_ptr<const Pipeline> Cases::shared(const Pipeline& given) const {
  List& list = *list_;
  const bool is_plain = features_.empty();
  if (!change_ && list.last_shared && list.last_features == features_ &&
      given == (is_plain ? *list.last_shared : list.last_given)) {
    return list.last_shared;
  }
  auto pipeline = std::make_shared<Pipeline>(given);
  pipeline->require(features_);
  if (change_ && !change_(*pipeline)) return nullptr;
  if (!list.device->features.has_all(pipeline->features)) {
    lacks(first_missing(pipeline->features, *list.device));
    return nullptr;
  }
  const std::shared_ptr<const Pipeline>& kept = *list.pipelines.insert(std::move(pipeline)).first;
  if (!is_plain) list.last_given = given;
  list.last_features = features_;
  list.last_shared = change_ ? nullptr : kept;
  return kept;
}

void Cases::add(const Params& params, const Pipeline& pipeline, Prepare prepare, Tier tier) const {
  std::optional<Case> test = started(params, tier);
  if (!test) return;
  test->pipeline = shared(pipeline);
  test->prepare = std::move(prepare);
  if (test->pipeline) list_->keep(std::move(*test));
}

void Cases::add_query(const Params& params, Query query) const {
  std::optional<Case> test = started(params, Tier::quick);
  if (!test) return;
  test->query = std::move(query);
  list_->keep(std::move(*test));
}

void Cases::lacks(std::string what) const {
  if (list_->lacking.empty()) list_->lacking = std::move(what);
}

std::vector<Case> Cases::finish() && {
  if (list_->cases.empty() && !list_->sought) {
    lacks("an entry whose types and shape fit this family");
    start_.unsupported = "the device lacks " + list_->lacking;
    list_->keep(std::move(start_));
  }
  return std::move(list_->cases);
}

Family::Family(std::string_view family_name, FamilyTraits family_traits, Enumerate function) noexcept
    : name(family_name), traits(family_traits), enumerate(function) {
  auto& families = registry();
  families.insert(std::ranges::upper_bound(families, name, {}, &Family::name), this);
}

std::vector<Case> Family::cases(const Capabilities& device, Tier asked) const {
  return collect(*this, device, asked, nullptr);
}

std::vector<Case> Family::cases_named(const Capabilities& device, const Names& names) const {
  return names.empty() ? std::vector<Case>{} : collect(*this, device, Tier::none, &names);
}

const std::vector<const Family*>& all_families() { return registry(); }

const Family* family_named(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &Family::name);
  return found == registry().end() ? nullptr : *found;
}

std::optional<Case> case_named(const Capabilities& device, std::string_view name) {
  const Family* const family = family_named(family_of(name));
  std::vector<Case> found = family == nullptr ? std::vector<Case>{} : family->cases_named(device, {std::string(name)});
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

}  // namespace coopcheck
