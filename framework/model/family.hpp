#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/capabilities.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/dispatch.hpp"
#include "framework/model/pipeline.hpp"
#include "framework/model/tier.hpp"

namespace coopcheck {

class PhysicalDevice;  // Only the `query` group sees inside it.
struct Family;

using Prepare = std::function<Dispatch(Random&)>;
using Query = std::function<Verdict(const PhysicalDevice&)>;

// Exactly one of `prepare` (with `pipeline`), `query` and `unsupported` is set.
struct Case {
  std::string name;
  const Family* family = nullptr;
  Tier tier = Tier::quick;  // `quick` makes it a candidate for that tier; see quick_tier.hpp.
  std::shared_ptr<const Pipeline> pipeline;
  Prepare prepare;
  Query query;
  std::string unsupported;
};

// One part of a case's name: text, or anything that has a name_of.
struct Param {
  std::string text;

  // NOLINTBEGIN(google-explicit-constructor): a list of parameters is written as {type, layout, "pad8"}.
  Param(const char* name) : text(name) {}
  Param(std::string_view name) : text(name) {}
  Param(std::string name) : text(std::move(name)) {}
  template <class T>
    requires requires(const T& value) { name_of(value); }
  Param(const T& value) : text(name_of(value)) {}
  // NOLINTEND(google-explicit-constructor)
};
using Params = std::vector<Param>;

// numbered("pad", 8) is "pad8".
std::string numbered(std::string_view prefix, uint64_t number);

// Collects the cases of one family on one device.
class Cases {
 public:
  Cases(const Family& family, const Capabilities& device) : family_(&family), device_(&device) {}

  // Leaves the case out if the device lacks a feature that the pipeline needs. `prepare` runs later, so it must
  // capture by value. Tier::full keeps a costly case out of the quick tier.
  void add(const Params& params, const Pipeline& pipeline, Prepare prepare, Tier tier = Tier::quick);
  void add_query(const Params& params, Query query);
  // Says what the device lacks, for the `unsupported` result that stands for a family with no cases.
  void lacks(std::string what);
  std::vector<Case> finish() &&;

 private:
  Case& start_case(const Params& params);

  struct ByValue {
    using is_transparent = void;
    bool operator()(const auto& left, const auto& right) const { return *left < *right; }
  };

  const Family* family_;
  const Capabilities* device_;
  std::vector<Case> cases_;
  std::set<std::shared_ptr<const Pipeline>, ByValue> pipelines_;
  std::string lacking_;
};

// How many of a family's pipelines the quick tier takes: enough to see each pair of parameter values, or each value.
enum class Coverage : uint8_t { pairs, values };

struct FamilyTraits {
  std::string_view rule;  // What a failure cites: a rule of the specifications, or that it is policy.
  FeatureSet needs{Feature::cooperative_matrix};
  Coverage quick = Coverage::pairs;
  bool slow = false;  // Some of its pipelines take a driver seconds, so they start first.
  // How the names of some cases go on after the family's. A real driver has failed there, so the quick tier takes them.
  std::string_view witness;
  std::string_view control;  // A family that does the same work without matrices, if there is one.
};

// A pure function from capabilities to cases. Defining one at namespace scope registers it.
struct Family {
  using Enumerate = void (*)(const Capabilities&, Cases&);

  Family(std::string_view family_name, FamilyTraits family_traits, Enumerate function) noexcept;
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() = default;

  // Never empty: a family that the device cannot run gives one unsupported case that has the family's name.
  [[nodiscard]] std::vector<Case> cases(const Capabilities& device) const;

  std::string_view name;
  FamilyTraits traits;
  Enumerate enumerate;
};

// Sorted by name.
const std::vector<const Family*>& all_families();
const Family* family_named(std::string_view name);

}  // namespace coopcheck
