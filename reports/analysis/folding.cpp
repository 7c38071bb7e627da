#include "reports/analysis/folding.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <ranges>

#include "reports/analysis/basic_faults.hpp"

namespace coopcheck {
namespace {

bool is_transfer(BasicOperation operation) {
  return operation == BasicOperation::load || operation == BasicOperation::store;
}

std::string_view layouts_of(const Result& result) {
  return parameter_of(result, parameter_of(result, "layouts").empty() ? "layout" : "layouts");
}

// Signs that a case computes as another does: a rule, a conversion's target, or a kind of arithmetic.
std::set<std::string> computations_in(const Result& result) {
  std::set<std::string> signs(result.rules.begin(), result.rules.end());
  for (const char* key : {"to", "operation"}) signs.emplace(parameter_of(result, key));
  signs.erase("");
  return signs;
}

// Whether they include a tight matrix in a buffer. The quick tier tries a layout in only some of the memories.
bool harms_plain_transfers(const ResultList& failures) {
  std::set<std::string_view> memories;
  for (const Result* failure : failures) memories.insert(parameter_of(*failure, "memory"));
  const auto is_tight = [](const Result* x) {
    return parameter_of(*x, "placement") == "pad0" && parameter_of(*x, "pointee").empty();
  };
  return (memories.size() > 1 || memories.contains("buffer")) && std::ranges::any_of(failures, is_tight);
}

// The case of a fill stores with padding.
bool transfers_plainly(const Result& result, BasicOperation transfer) {
  if (result.operation == BasicOperation::fill) return transfer == BasicOperation::load;
  return result.operation != BasicOperation::none || result.role == Role::multiply;
}

class Cause {
 public:
  Cause(ResultList own, const ResultList& passes)
      : fault{std::move(own)}, passes_(&passes), is_plain_(harms_plain_transfers(fault.own)) {
    for (const Result* failure : fault.own) {
      Damage& damage = damage_[subject_of(*failure)];
      ++damage.failures;
      damage.needs.insert(has_workgroup_scope(*failure) ? FeatureSet{} : failure->needs);
      computations_.merge(computations_in(*failure));
    }
    for (const Result* pass : passes) {
      if (const auto found = damage_.find(subject_of(*pass)); found != damage_.end()) ++found->second.passes;
    }
  }

  // How often the operation fails on a type that the case uses it on, from 0 to 1.
  [[nodiscard]] double threat_to(const Result& result) const {
    const auto is_damaged = [&](const std::string& sign) { return computations_.contains(sign); };
    const bool is_in_every_case = is_transfer(operation()) || operation() == BasicOperation::multiply;
    if (!is_in_every_case && std::ranges::none_of(computations_in(result), is_damaged)) return 0;
    if (is_transfer(operation()) && !is_plain_ && transfers_plainly(result, operation())) return 0;
    double threat = 0;
    for (const std::string& subject : subjects_in(result)) {
      const auto found = damage_.find(subject);
      if (found == damage_.end()) continue;
      const auto& [failures, passes, needs] = found->second;
      if (std::ranges::any_of(needs, [&](FeatureSet features) { return result.needs.has_all(features); }))
        threat = std::max(threat, failures / (failures + passes));
    }
    return threat;
  }

  // The cases of every other basic operation load and store too. If that is what fails them, then all of them fail, or
  // all with one layout. Anything else is a second fault.
  [[nodiscard]] bool explains(const Cause& other) const {
    const auto is_threatened = [&](const Result* result) { return threat_to(*result) > 0; };
    if (!is_transfer(operation()) || operation() == other.operation()) return false;
    std::set<std::string_view> layouts;
    for (const Result* failure : other.fault.own) layouts.insert(layouts_of(*failure));
    const auto speaks_against = [&](const Result* pass) {
      const bool has_other_layout = !is_transfer(other.operation()) && !layouts.contains(layouts_of(*pass));
      return other.damage_.contains(subject_of(*pass)) && is_threatened(pass) && !has_other_layout;
    };
    return std::ranges::all_of(other.fault.own, is_threatened) && std::ranges::none_of(*other.passes_, speaks_against);
  }

  BasicFault fault;

 private:
  struct Damage {
    double failures = 0;
    double passes = 0;
    std::set<FeatureSet> needs;  // A fault of flexible matrices harms no case without them.
  };

  [[nodiscard]] BasicOperation operation() const { return fault.own.front()->operation; }

  const ResultList* passes_;  // Of the operation.
  bool is_plain_;
  std::map<std::string, Damage> damage_;
  std::set<std::string> computations_;
};

// From the top down, so that loads keep the blame when loads and stores explain each other.
void fold_causes(std::list<Cause>& causes) {
  for (auto next = causes.end(); next != causes.begin();) {
    const auto root = std::ranges::find_if(causes, [&later = *--next](const Cause& x) { return x.explains(later); });
    if (root == causes.end()) continue;
    for (const ResultList* list : {&next->fault.own, &next->fault.folded})
      root->fault.folded.insert(root->fault.folded.end(), list->begin(), list->end());
    next = causes.erase(next);
  }
}

}  // namespace

std::vector<BasicFault> take_basic_faults(ResultList& failures, const DeviceResults& part) {
  std::map<BasicOperation, ResultList> failed;
  for (const Result* failure : failures) failed[failure->operation].push_back(failure);
  const ResultList others = std::exchange(failed[BasicOperation::none], {});
  failed.erase(BasicOperation::none);
  if (failed.empty()) return {};

  std::map<BasicOperation, ResultList> passed;
  std::list<Cause> causes;
  for (const auto& [operation, list] : failed) {
    const ResultList& passes = passed[operation] = passes_of(operation, part);
    for (ResultList& own : split_by_cause(list, passes)) causes.emplace_back(std::move(own), passes);
  }
  fold_causes(causes);

  failures.clear();
  for (const Result* other : others) {
    const auto likeliest = std::ranges::max_element(causes, {}, [&](const Cause& x) { return x.threat_to(*other); });
    (likeliest->threat_to(*other) > 0 ? likeliest->fault.folded : failures).push_back(other);
  }
  std::vector<BasicFault> faults;
  std::ranges::transform(causes, std::back_inserter(faults), &Cause::fault);
  return faults;
}

}  // namespace coopcheck
