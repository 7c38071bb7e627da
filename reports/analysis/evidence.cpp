#include "reports/analysis/evidence.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reports/analysis/lost_support.hpp"

namespace coopcheck {
namespace {

using Columns = std::vector<size_t>;

// Files each result under the entries and the features that it is evidence for.
class Crediting {
 public:
  Crediting(const Capabilities& device, Evidence& evidence) : device_(&device), evidence_(&evidence) {
    for (const Entry& entry : distinct_entries(device)) advertise(entry, evidence.entries, Feature::cooperative_matrix);
    for (const Properties2Query& query : device.properties2) {
      for (const Entry& entry : query.entries)
        advertise(entry, evidence.properties2_entries, Feature::maintenance1_properties2);
    }
    for (const Entry& entry : device.flexible_entries)
      advertise(entry, evidence.flexible_entries, Feature::nv2_flexible_dimensions);
    for (const FeatureInfo& info : all_features()) {
      if (is_matrix_feature(info) && device.has(info.feature)) evidence.features[describe(info.feature)];
    }
  }

  void add(const Result& result) {
    evidence_->families[result.family].push_back(&result);
    // A family that is unsupported as a whole says nothing of the features that the device does have.
    if (result.verdict.status == Status::unsupported) return;
    const auto [credit, is_new] = credits_.try_emplace({result.needs, result.entry});
    if (is_new) credit->second = credit_for(result);
    for (ResultList* list : credit->second.lists) list->push_back(&result);
    for (const size_t column : result.entry ? credit->second.columns : columns_by_type(result)) {
      evidence_->grid.try_emplace(result.family, evidence_->columns.size()).first->second[column].push_back(&result);
    }
  }

 private:
  struct Advertised {
    Entry entry;
    Feature list;  // The feature that turns its list on.
    ResultList* results;
    size_t column;
  };
  struct Credit {
    std::vector<ResultList*> lists;
    Columns columns;
  };

  void advertise(const Entry& entry, ResultsByName& section, Feature list) {
    const std::string name = name_of(entry);
    add_distinct(evidence_->columns, name);
    const size_t column = std::ranges::find(evidence_->columns, name) - evidence_->columns.begin();
    advertised_.push_back({entry, list, &section[name], column});
    for (const MatrixType& type : {entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()})
      add_distinct(by_type_[name_of(type)], column);
  }

  // The lists overlap. A shape counts for a later one only if the family turns that list on, or no earlier list has it.
  Credit credit_for(const Result& result) {
    Credit credit;
    FeatureSet features = result.needs;
    std::optional<Feature> first_list;
    for (const auto& [entry, list, results, column] : advertised_) {
      const bool yields =
          list == Feature::maintenance1_properties2 && result.needs.has(Feature::nv2_flexible_dimensions);
      if (!result.needs.has(list) && (yields || first_list.value_or(list) != list)) continue;
      if (!result.entry || !is_multiple(*result.entry, entry)) continue;
      if (list != Feature::nv2_flexible_dimensions && name_of(*result.entry) != name_of(entry)) continue;
      first_list = first_list.value_or(list);
      add_distinct(credit.lists, results);
      add_distinct(credit.columns, column);
      features.add(list);
      for (const Component type : {entry.a, entry.b, entry.c, entry.result}) features.add(matrix_features(type));
      if (entry.scope == Scope::workgroup) features.add(Feature::nv2_workgroup_scope);
    }
    for (const Feature feature : features.list()) {
      if (!is_matrix_feature(info_of(feature)) || !device_->has(feature)) continue;
      if (feature != Feature::cooperative_matrix || !tests_an_extension(result))
        credit.lists.push_back(&evidence_->features[describe(feature)]);
    }
    return credit;
  }

  // An extension's fault is not to be charged to the feature that it builds on.
  [[nodiscard]] bool tests_an_extension(const Result& result) const {
    return std::ranges::any_of(result.needs.without({Feature::cooperative_matrix}).list(),
                               [&](Feature x) { return is_matrix_feature(info_of(x)) && device_->has(x); });
  }

  [[nodiscard]] Columns columns_by_type(const Result& result) const {
    Columns columns;
    const auto add = [&](const std::string& type) {
      const auto found = by_type_.find(type);
      for (const size_t column : found == by_type_.end() ? Columns{} : found->second) add_distinct(columns, column);
    };
    add(fmt::format("{}_{}", parameter_of(result, "matrix"), parameter_of(result, "granule")));
    for (const Param& param : result.params) add(param.text);
    return columns;
  }

  const Capabilities* device_;
  Evidence* evidence_;
  std::vector<Advertised> advertised_;
  std::map<std::string, Columns> by_type_;
  std::map<std::pair<FeatureSet, std::optional<Entry>>, Credit> credits_;  // A run has many cases, but few entries.
};

}  // namespace

bool is_matrix_feature(const FeatureInfo& info) {
  return info.member.find("ooperativeMatrix") != std::string_view::npos;
}

Evidence evidence_of(const RunDevice& device, const ResultList& results) {
  Evidence evidence;
  Crediting crediting(device.capabilities, evidence);
  std::map<std::string, std::set<std::string>> measured;
  for (const Result* result : results) {
    if (names_a_case(*result)) crediting.add(*result);
    for (const auto& [key, value] : result->verdict.measurements) measured[key].insert(value);
  }
  // Cases that disagree are all heard.
  for (const auto& [key, values] : measured) evidence.measured[key] = fmt::format("{}", fmt::join(values, "; "));
  return evidence;
}

CapabilityFile capability_file_of(const RunDevice& device, const Evidence& evidence) {
  CapabilityFile file{device.slug, device.capabilities, {}, evidence.measured};
  for (const auto& [key, section] : {std::pair{"entries", &evidence.entries},
                                     {"flexible_entries", &evidence.flexible_entries},
                                     {"properties2_entries", &evidence.properties2_entries},
                                     {"features", &evidence.features},
                                     {"families", &evidence.families}}) {
    Tallies& tallies = file.verified[key];
    for (const auto& [name, results] : *section) tallies[name] = tally_of(results);
  }
  return file;
}

}  // namespace coopcheck
