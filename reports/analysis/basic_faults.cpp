#include "reports/analysis/basic_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

// The fields of the case's matrix type, such as f16, a, 16x16 and wg64. There are at least four.
std::vector<std::string> type_fields_of(const Result& result) {
  std::string type(parameter_of(result, "type"));
  if (type.empty()) type = fmt::format("{}_{}", parameter_of(result, "matrix"), parameter_of(result, "granule"));
  const std::vector<std::string_view> views = split(type, '_');
  std::vector<std::string> fields(views.begin(), views.end());
  fields.resize(std::max<size_t>(fields.size(), 4));
  return fields;
}

std::string scoped(const std::string& subject, const Result& result) {
  return has_workgroup_scope(result) ? subject + "_wg" : subject;
}

// What a fault can depend on, by name.
using Circumstances = std::map<std::string, std::string>;

Circumstances type_circumstances(const Result& result) {
  std::vector<std::string> fields = type_fields_of(result);
  if (const std::optional<Entry>& entry = result.entry) {
    fields = {std::string(name_of(entry->a)), std::string(name_of(entry->b)),
              fmt::format("{}x{}x{}", entry->m, entry->n, entry->k), std::string(name_of(entry->result))};
  }
  Circumstances all{{"scope", scoped("", result)}};
  for (size_t i = 0; i < fields.size(); ++i) all[std::to_string(i)] = fields[i];
  for (const Component component : all_components) {
    if (name_of(component) != fields.front()) continue;
    all["bits"] = std::to_string(bits_of(component));
    all["numbers"] = is_float(component) ? "floats" : "integers";
  }
  return all;
}

Circumstances other_circumstances(const Result& result) {
  Circumstances all{{"family", result.family}};
  for (const auto& [key, text] : result.params) {
    if (key != "entry" && key != "type" && key != "matrix" && key != "granule") all[key] = text;
  }
  return all;
}

struct Trial {
  Circumstances type;
  Circumstances others;

  explicit Trial(const Result* result) : type(type_circumstances(*result)), others(other_circumstances(*result)) {}
};

// Some failures, and the narrowest description that fits them all.
struct Suspect {
  ResultList failures;
  Circumstances type;  // What their types share.
  std::map<std::string, std::set<std::string>> others;
  size_t passes = 0;  // How many fit the description too.

  [[nodiscard]] bool fits(const Trial& trial) const {
    const auto is_seen = [&](const auto& each) {
      const auto found = others.find(each.first);
      return found != others.end() && found->second.contains(each.second);
    };
    return std::ranges::includes(trial.type, type) && std::ranges::all_of(trial.others, is_seen);
  }

  void add(const Suspect& other) {
    if (failures.empty()) type = other.type;
    failures.insert(failures.end(), other.failures.begin(), other.failures.end());
    std::erase_if(type, [&](const auto& each) { return std::ranges::count(other.type, each) == 0; });
    for (const auto& [key, values] : other.others) others[key].insert(values.begin(), values.end());
  }

  void count(const std::vector<Trial>& passed) {
    passes = std::ranges::count_if(passed, [&](const Trial& trial) { return fits(trial); });
  }
};

Suspect suspect_of(const Result* failure) {
  const Trial trial(failure);
  Suspect suspect{{failure}, trial.type};
  for (const auto& [key, text] : trial.others) suspect.others[key] = {text};
  return suspect;
}

// Adds `other` to `suspect`, unless that would take in too many passes.
bool try_to_join(Suspect& suspect, const Suspect& other, const std::vector<Trial>& passed) {
  Suspect both = suspect;
  both.add(other);
  both.count(passed);
  if (both.passes > suspect.passes + other.passes + (other.failures.size() / 2)) return false;
  suspect = std::move(both);
  return true;
}

}  // namespace

bool has_workgroup_scope(const Result& result) {
  return result.entry ? result.entry->scope == Scope::workgroup : !type_fields_of(result)[3].empty();
}

std::string subject_of(const Result& result) {
  if (const std::optional<Entry>& x = result.entry)
    return scoped(fmt::format("{}_{}_{}_{}", name_of(x->a), name_of(x->b), name_of(x->c), name_of(x->result)), result);
  const std::vector<std::string> fields = type_fields_of(result);
  return scoped(fields[0] + '_' + fields[1], result);
}

std::set<std::string> subjects_in(const Result& result) {
  std::set<std::string> subjects{subject_of(result)};
  const auto add = [&](std::string_view component, std::string_view use) {
    subjects.insert(scoped(fmt::format("{}_{}", component, use), result));
  };
  if (const std::optional<Entry>& entry = result.entry) {
    for (const MatrixType& type : {entry->a_type(), entry->b_type(), entry->c_type(), entry->result_type()})
      add(name_of(type.component), name_of(type.use));
  }
  // Such as to_f32, or to_f16_b.
  const std::vector<std::string_view> to = split(parameter_of(result, "to"), '_');
  if (to.size() > 1) add(to[1], to.size() > 2 ? std::string(to[2]) : type_fields_of(result)[1]);
  return subjects;
}

ResultList passes_of(BasicOperation operation, const DeviceResults& part) {
  ResultList passes = those(part.results, has_succeeded);
  std::erase_if(passes, [&](const Result* pass) { return pass->operation != operation; });
  return passes;
}

std::vector<ResultList> split_by_cause(const ResultList& failures, const ResultList& passes) {
  const std::vector<Trial> passed(passes.begin(), passes.end());
  std::map<std::string, Suspect> by_subject;
  for (const Result* failure : failures) by_subject[subject_of(*failure)].add(suspect_of(failure));
  std::vector<Suspect> suspects;
  for (auto& [subject, suspect] : by_subject) suspects.emplace_back(std::move(suspect)).count(passed);
  std::ranges::stable_sort(suspects, std::greater(), [](const Suspect& x) { return x.failures.size(); });

  std::vector<Suspect> joined;
  for (const Suspect& next : suspects) {
    if (std::ranges::none_of(joined, [&](Suspect& x) { return try_to_join(x, next, passed); })) joined.push_back(next);
  }
  std::vector<ResultList> causes;
  std::ranges::transform(joined, std::back_inserter(causes), &Suspect::failures);
  return causes;
}

}  // namespace coopcheck
