#include "reports/analysis/coverage.hpp"

#include <algorithm>

#include "framework/model/citation.hpp"
#include "reports/analysis/parameters.hpp"

namespace coopcheck {
namespace {

using Columns = std::vector<size_t>;

class Crediting {
 public:
  explicit Crediting(const Capabilities& device) {
    for (const Entry& entry : distinct_entries(device)) add(entry);
    for (const Properties2Query& query : device.properties2) {
      for (const Entry& entry : query.entries) add(entry);
    }
    for (const Entry& entry : device.flexible_entries) granules_.emplace_back(entry, add(entry));
  }

  [[nodiscard]] const std::vector<std::string>& entries() const { return names_; }

  Columns columns_of(const Params& params) {
    const auto text_of = [&](std::string_view key) {
      const auto found = std::ranges::find(params, key, &Param::key);
      return found == params.end() ? std::string() : found->text;
    };
    if (const std::string entry = text_of("entry"); !entry.empty()) return columns_of_entry(entry);
    Columns columns = using_type(text_of("matrix") + '_' + text_of("granule"));
    for (const Param& param : params) {
      for (const size_t column : using_type(param.text)) add_distinct(columns, column);
    }
    return columns;
  }

 private:
  size_t add(const Entry& entry) {
    const auto [found, is_new] = by_entry_.try_emplace(name_of(entry), Columns{names_.size()});
    if (is_new) {
      for (const MatrixType& type : {entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()})
        add_distinct(by_type_[name_of(type)], names_.size());
      names_.push_back(found->first);
    }
    return found->second.front();
  }

  [[nodiscard]] Columns using_type(const std::string& type) const {
    const auto found = by_type_.find(type);
    return found == by_type_.end() ? Columns{} : found->second;
  }

  Columns columns_of_entry(const std::string& name) {
    const auto [found, is_new] = by_entry_.try_emplace(name);
    for (const auto& [granule, column] : granules_) {
      if (is_new && names_a_multiple(name, granule)) add_distinct(found->second, column);
    }
    return found->second;
  }

  std::vector<std::string> names_;
  std::vector<std::pair<Entry, size_t>> granules_;
  std::map<std::string, Columns> by_entry_;
  std::map<std::string, Columns> by_type_;
};

std::string other_parameters(const Result& result) {
  std::string text;
  for (const Param& param : params_of(result)) text.append(param.key == "entry" ? "" : param.text).push_back('/');
  return text;
}

}  // namespace

EntryCoverage coverage_of(const DeviceResults& part) {
  Crediting crediting(part.device->capabilities);
  EntryCoverage coverage{crediting.entries()};
  for (const auto family : by_family(part.results)) {
    std::vector<Tally> tallies(coverage.entries.size());
    std::vector<ResultList> failures(tallies.size());
    for (const Result* result : family) {
      for (const size_t column : crediting.columns_of(params_of(*result))) {
        tallies[column].add(*result);
        if (result->verdict.status == Status::fail) failures[column].push_back(result);
      }
    }
    if (std::ranges::all_of(tallies, [](const Tally& x) { return x.judged() == 0; })) continue;
    CapabilityMatrix::Row& row = coverage.rows.emplace_back();
    row.name = family_of(family.front()->name);
    for (size_t i = 0; i < tallies.size(); ++i) row.cells.push_back(cell_of(tallies[i], std::move(failures[i])));
  }
  return coverage;
}

bool ShapeBlame::operator()(const Result& failure) {
  const std::string_view family = family_of(failure.name);
  if (fits_any("*mul_add|khr.mul_add_overflow|khr.mul_add_flags|khr.fingerprint|throughput.matrix", family) ||
      family_named(family) == nullptr) {
    return true;
  }
  const auto [passed, is_new] = passed_.try_emplace(family);
  for (const Result* result : is_new ? family_around(*part_, failure) : std::span<const Result* const>()) {
    const Status status = result->verdict.status;
    if (status == Status::pass || status == Status::compiled) passed->second.insert(other_parameters(*result));
  }
  return passed->second.contains(other_parameters(failure));
}

}  // namespace coopcheck
