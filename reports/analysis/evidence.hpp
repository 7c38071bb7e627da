#pragma once

#include <map>

#include "framework/files/capability_file.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {

// Whether a feature is about cooperative matrices, rather than something that their shaders happen to need.
bool is_matrix_feature(const FeatureInfo& info);

using ResultsByName = std::map<std::string, ResultList>;

// The results of one device, by what they are evidence for. Whatever it advertises is there, even with no result.
struct Evidence {
  ResultsByName entries;              // By name_of(Entry).
  ResultsByName flexible_entries;     // The same, with granularities for sizes.
  ResultsByName properties2_entries;  // Likewise.
  ResultsByName features;             // By describe(Feature); only the features of cooperative matrices.
  ResultsByName families;
  std::map<std::string, std::string> measured;

  // Families against the entries of all three lists. Here a case without an entry counts for each that uses its type.
  std::vector<std::string> columns;
  std::map<std::string, std::vector<ResultList>> grid;
};

Evidence evidence_of(const RunDevice& device, const ResultList& results);
CapabilityFile capability_file_of(const RunDevice& device, const Evidence& evidence);

}  // namespace coopcheck
