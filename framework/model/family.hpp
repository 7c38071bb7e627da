#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/conditions.hpp"
#include "framework/model/device/capabilities.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/dispatch.hpp"
#include "framework/model/param.hpp"
#include "framework/model/pipeline.hpp"
#include "framework/model/tier.hpp"

namespace coopcheck {

class PhysicalDevice;  // Only the `query` group sees inside it.
struct Family;

using Prepare = std::function<Dispatch(Random&)>;
using Query = std::function<Verdict(const PhysicalDevice&)>;
using Names = std::set<std::string, std::less<>>;

// Exactly one of `prepare` (with `pipeline`), `query` and `unsupported` is set.
struct Case {
  std::string name;  // The family's, and then the value of each parameter.
  Params params;
  const Family* family = nullptr;
  Tier tier = Tier::quick;  // `quick` makes it a candidate for that tier; see framework/select/tiers.hpp.
  double weight = 1;        // How many times as long as a load and a store its shader takes to compile.
  Params shows;             // What the tiers count in place of the parameters, if those say little.
  bool is_lean = false;     // See FamilyTraits::lean.
  std::shared_ptr<const Pipeline> pipeline;
  Prepare prepare;
  Query query;
  std::string unsupported;
  std::string disputed;  // Both readings, if the specification is unclear about this case.
};

// numbered("pad", 8) is "pad8".
std::string numbered(std::string_view prefix, uint64_t number);

// Where a family adds its cases. It is a handle: what is added to a copy arrives in the same list.
class Cases {
 public:
  // Collects the family's sample; or, with `sought`, the cases of those names among all that it describes.
  Cases(const Family& family, const Capabilities& device, Tier asked, const Names* sought);

  // Each gives a handle that does one more thing to every case that is added to it.
  // Puts these parameters before the case's own. Tier::full keeps costly cases out of the quick tier.
  [[nodiscard]] Cases with(const Params& params, Tier tier = Tier::quick) const;
  [[nodiscard]] Cases requiring(FeatureSet features) const;
  [[nodiscard]] Cases disputed(std::string readings) const;
  [[nodiscard]] Cases weighing(double weight, Params shows = {}) const;
  // For a family that borrows another's cases. A change that returns false leaves the case out.
  [[nodiscard]] Cases only(std::string_view conditions) const;  // Leaves out those that contradict them.
  [[nodiscard]] Cases changing(std::function<bool(Pipeline&)> change) const;

  // For FamilyTraits::lean: defines LEAN, and puts `lean` at the end of the name.
  [[nodiscard]] Cases lean() const;

  // Leaves the case out if the device lacks a feature that the pipeline needs. `prepare` runs later, so it must
  // capture by value.
  void add(const Params& params, const Pipeline& pipeline, Prepare prepare, Tier tier = Tier::quick) const;
  void add_query(const Params& params, Query query) const;
  // Says what the device lacks, for the `unsupported` result that stands for a family with no cases.
  void lacks(std::string what) const;
  std::vector<Case> finish() &&;

  // False if no case that starts with this handle's parameters would be kept, so that a long loop can be left out.
  [[nodiscard]] bool wanted() const;
  // The tier that is being drawn. A family may leave out the cases beyond it, if those are slow to choose.
  [[nodiscard]] Tier asked() const;
  [[nodiscard]] bool is_lean() const { return start_.is_lean; }
  [[nodiscard]] const Params& params() const { return start_.params; }
  [[nodiscard]] const Family& family() const { return *start_.family; }
  // The names that are not found yet, or null while the sample is drawn. Families leave this to the sampler.
  [[nodiscard]] const Names* sought() const;

 private:
  struct List;

  [[nodiscard]] std::optional<Case> started(const Params& params, Tier tier) const;
  [[nodiscard]] std::shared_ptr<const Pipeline> shared(const Pipeline& given) const;

  std::shared_ptr<List> list_;
  Case start_;
  FeatureSet features_;
  std::string conditions_;
  std::function<bool(Pipeline&)> change_;
};

// How many of a family's candidates the quick tier takes: enough to see each parameter value, or each pair of them, or
// all. A software device takes several times as long over a pipeline, so there `pairs` counts as `values`.
enum class Coverage : uint8_t { values, pairs, all };

struct FamilyTraits {
  std::string_view rule;  // The ids of the rules that it checks; see citation.hpp.
  FeatureSet needs{Feature::cooperative_matrix};

  // The rule for the tiers.
  size_t sample = 1;  // How many options the full tier takes wherever the family asks for `some_of` them.
  Coverage quick = Coverage::pairs;
  std::string_view quick_ignores;  // The key of a parameter whose values the quick tier need not all show.
  std::string_view quick_only;     // Conditions. A case that contradicts them is not in the quick tier.
  // Conditions for cases that a real driver has failed, and after a space those for others. The quick tier takes all.
  std::string_view witnesses;
  bool whole = false;  // The full tier takes all of the sample, whatever it costs.
  // Its shaders have a form with the macro LEAN, which spells out fewer loads and stores around what is tested. A
  // software device's quick tier takes each case in that form.
  bool lean = false;

  bool slow = false;         // Some of its pipelines take a driver seconds, so they start early.
  bool slowest = false;      // Some take a large part of a whole run, so they start first.
  bool stalls = false;       // It creates devices or allocates gibibytes, which holds up a driver's other threads.
  bool timed = false;        // It measures speed, so it is in no tier, and its cases run with the device to themselves.
  std::string_view control;  // A family that does the same work without matrices, if there is one.
  std::string_view joined;   // The key of a parameter that names join on with _ in place of /.
  Role role = Role::shader;
  BasicOperation operation =
      BasicOperation::none;  // If it fails for a type, the reports fold other failures of that type into it.
};

// A pure function from capabilities to cases. Defining one at namespace scope registers it.
struct Family {
  using Enumerate = void (*)(const Capabilities&, Cases&);

  Family(std::string_view family_name, FamilyTraits family_traits, Enumerate function) noexcept;
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() = default;

  // Its sample, from which the tiers are drawn. Never empty: a family that the device cannot run gives one
  // unsupported case that has the family's name.
  [[nodiscard]] std::vector<Case> cases(const Capabilities& device, Tier asked = Tier::full) const;
  // Those of `names` that the device can run, whether they are in the sample or not.
  [[nodiscard]] std::vector<Case> cases_named(const Capabilities& device, const Names& names) const;

  std::string_view name;
  FamilyTraits traits;
  Enumerate enumerate;
};

// Sorted by name.
const std::vector<const Family*>& all_families();
const Family* family_named(std::string_view name);
// Nothing if the device can run no case of exactly this name.
std::optional<Case> case_named(const Capabilities& device, std::string_view name);

}  // namespace coopcheck
