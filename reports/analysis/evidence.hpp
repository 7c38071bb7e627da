#pragma once

#include <map>
#include <memory>

#include "framework/files/capability_file.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {

// Whether a feature is about cooperative matrices, rather than something that their shaders happen to need.
bool is_matrix_feature(const FeatureInfo& info);

// Whether `name` spells an entry like `granularities`, but with sizes that are multiples of them.
bool names_a_multiple(std::string_view name, const Entry& granularities);

// What one device's results show.
struct Evidence {
  std::unique_ptr<CapabilityFile> file;
  std::map<const Tally*, ResultList> failures;  // Those behind each tally of `file`, sorted by name.
};

// Credits each result to its family, to the entry among its parameters, and to the features that these need.
Evidence evidence_of(const RunDevice& device, const ResultList& results);

}  // namespace coopcheck
