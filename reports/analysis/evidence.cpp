#include "reports/analysis/evidence.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "framework/files/text.hpp"
#include "framework/model/family.hpp"
#include "reports/analysis/parameters.hpp"
#include "reports/baseline.hpp"

namespace coopcheck {
namespace {

// What a case is evidence for.
struct Credit {
  std::vector<Tally*> entries;
  FeatureSet features;

  void add(Tally& tally, const Entry& entry) {
    add_distinct(entries, &tally);
    for (const Component type : {entry.a, entry.b, entry.c, entry.result}) features.add(matrix_features(type));
    if (entry.scope == Scope::workgroup) features.add(Feature::nv2_workgroup_scope);
  }
};

class Ledger {
 public:
  explicit Ledger(Evidence& evidence)
      : flexible_(evidence.file->advertised.flexible_entries),
        verified_(evidence.file->verified),
        failures_(evidence.failures) {
    const Capabilities& device = evidence.file->advertised;
    for (const Entry& entry : distinct_entries(device)) khr_.emplace(name_of(entry), entry);
    for (const Properties2Query& query : device.properties2) {
      for (const Entry& entry : query.entries) properties2_.emplace(name_of(entry), entry);
    }
    for (const auto& [name, entry] : khr_) verified_.entries[name] = {};
    for (const auto& [name, entry] : properties2_) verified_.properties2_entries[name] = {};
    for (const Entry& entry : flexible_) verified_.flexible_entries[name_of(entry)] = {};
    for (const FeatureInfo& info : all_features()) {
      if (!is_matrix_feature(info) || !device.has(info.feature)) continue;
      features_.emplace_back(info.feature, &verified_.features[describe(info.feature)]);
    }
  }

  void add(const Result& result) {
    const std::string family_name(family_of(result.name));
    count(verified_.families[family_name], result);
    // A family that is unsupported as a whole says nothing of the features that the device does have.
    if (result.verdict.status == Status::unsupported) return;

    const Family* family = family_named(family_name);
    const FeatureSet needs = family == nullptr ? FeatureSet{} : family->traits.needs;
    const Params params = params_of(result);
    const auto entry = std::ranges::find(params, "entry", &Param::key);
    const auto [known, is_new] = credits_.try_emplace({needs, entry == params.end() ? "" : entry->text});
    if (is_new) known->second = credit_for(known->first.second, needs);
    const Credit& all = known->second;
    for (Tally* tally : all.entries) count(*tally, result);
    // An extension's fault is not to be charged to the feature that it builds on.
    const bool tests_more = std::ranges::any_of(features_, [&](const auto& each) {
      return each.first != Feature::cooperative_matrix && needs.has(each.first);
    });
    for (const auto& [feature, tally] : features_) {
      if (feature == Feature::cooperative_matrix && tests_more) continue;
      if (all.features.has(feature)) count(*tally, result);
    }
  }

 private:
  void count(Tally& tally, const Result& result) {
    tally.add(result);
    if (result.verdict.status == Status::fail) failures_[&tally].push_back(&result);
  }

  // The lists overlap. A shape counts for a later one only if the family turns that list on, or no earlier list has it.
  Credit credit_for(const std::string& name, FeatureSet needs) {
    Credit credit{.features = needs};
    if (const auto found = khr_.find(name); found != khr_.end()) credit.add(verified_.entries[name], found->second);

    const bool flexible = needs.has(Feature::nv2_flexible_dimensions);
    if (needs.has(Feature::maintenance1_properties2) || (credit.entries.empty() && !flexible)) {
      if (const auto found = properties2_.find(name); found != properties2_.end()) {
        credit.add(verified_.properties2_entries[name], found->second);
        credit.features.add(Feature::maintenance1_properties2);
      }
    }
    if (flexible || credit.entries.empty()) {
      for (const Entry& entry : flexible_) {
        if (!names_a_multiple(name, entry)) continue;
        credit.add(verified_.flexible_entries[name_of(entry)], entry);
        credit.features.add(Feature::nv2_flexible_dimensions);
      }
    }
    return credit;
  }

  std::map<std::string, Entry> khr_;
  std::map<std::string, Entry> properties2_;
  std::vector<Entry> flexible_;
  Verified& verified_;
  std::map<const Tally*, ResultList>& failures_;
  std::vector<std::pair<Feature, Tally*>> features_;
  std::map<std::pair<FeatureSet, std::string>, Credit> credits_;  // A run has many cases, but few distinct entries.
};

}  // namespace

bool names_a_multiple(std::string_view name, const Entry& granularities) {
  constexpr size_t sizes_field = 4;  // After the four types.
  const std::vector<std::string_view> fields = split(name, '_');
  if (fields.size() <= sizes_field) return false;
  const std::vector<std::string_view> sizes = split(fields[sizes_field], 'x');
  if (sizes.size() != 3) return false;

  Entry sized = granularities;
  const auto read_multiple = [](std::string_view digits, uint32_t& size) {
    const uint32_t granularity = size;
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
    return granularity != 0 && size % granularity == 0;
  };
  return read_multiple(sizes[0], sized.m) && read_multiple(sizes[1], sized.n) && read_multiple(sizes[2], sized.k) &&
         name_of(sized) == name;
}

bool is_matrix_feature(const FeatureInfo& info) {
  return info.member.find("ooperativeMatrix") != std::string_view::npos;
}

Evidence evidence_of(const RunDevice& device, const ResultList& results) {
  Evidence evidence{std::make_unique<CapabilityFile>(CapabilityFile{device.slug, device.capabilities})};
  Ledger ledger(evidence);
  std::map<std::string, std::set<std::string>> measured;
  for (const Result* result : results) {
    if (names_a_case(*result)) ledger.add(*result);
    for (const auto& [key, value] : result->verdict.measurements) measured[key].insert(value);
  }
  // Cases that disagree are all heard.
  for (const auto& [key, values] : measured) evidence.file->measured[key] = fmt::format("{}", fmt::join(values, "; "));
  return evidence;
}

}  // namespace coopcheck
