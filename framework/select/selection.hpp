#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/family.hpp"
#include "framework/select/case_list.hpp"

namespace coopcheck {

// The names in a baseline, each with whether it says that the case runs.
using ListedNames = std::map<std::string, bool, std::less<>>;

// Chooses cases by tier, --filter and --caselist, for one device after another. An exact name in a filter, a case list
// or a baseline reaches its case even if the sample lacks it.
class Selection {
 public:
  // A filter is a glob over case names or over family names; a leading ! excludes. A case list takes the place of the
  // tier, and a family's name in it stands for that family's cases of the tier.
  Selection(Tier tier, const std::vector<std::string>& filters, const std::string& caselist = "");

  // As a case list does. `file` is where the names stand.
  void take_only(CaseList names, std::string file);
  // Adds the timed families, which otherwise only a filter or a list that names them selects.
  void add_throughput();

  std::vector<Case> cases_for(const Capabilities& device);
  // Also checks `listed`, as far as that needs no further family enumerated. A case that should run and that the
  // filters select, but that the device does not have, is selected as unsupported. Other names of no case go to
  // `unknown`.
  std::vector<Case> cases_for(const Capabilities& device, const ListedNames& listed, std::vector<std::string>& unknown);
  // Throws UsageError if a filter or a line of the case list has matched nothing on any device so far, or nothing is
  // left.
  void require_matches() const;

 private:
  struct Filter {
    std::string glob;
    bool is_literal = glob.find_first_of("*?[\\") == std::string::npos;
    bool matched = false;
    bool matched_in_full_tier = false;
  };
  struct FamilyCases {
    std::vector<Case> cases;
    Names absent;  // Exact names that no case has.
  };
  [[nodiscard]] bool asks_for_throughput() const;
  [[nodiscard]] bool may_select(const Family& family) const;
  bool selects(const Case& candidate);
  [[nodiscard]] FamilyCases cases_of(const Family& family, const Capabilities& device, const ListedNames& listed) const;
  void require_listed_cases() const;

  Tier tier_;
  std::vector<Filter> included_;
  std::vector<std::string> excluded_;
  std::string caselist_file_;
  CaseList caselist_;
  CaseList unmatched_;  // Of caselist_.
  bool selected_any_ = false;
};

// The cases that share one pipeline, or the cases of one family that have none.
using Batch = std::vector<const Case*>;

std::vector<Batch> batches_of(const std::vector<Case>& cases);

}  // namespace coopcheck
