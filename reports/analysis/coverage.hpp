#pragma once

#include <set>

#include "reports/analysis/matrix.hpp"

namespace coopcheck {

// One device's families against its entries.
struct EntryCoverage {
  std::vector<std::string> entries;
  std::vector<CapabilityMatrix::Row> rows;  // The families that name an entry or a type, with a cell for each entry.
};

// A case counts for the entry that it names, or else for every entry that uses a matrix type that it names.
EntryCoverage coverage_of(const DeviceResults& part);

// Whether a failure that names an entry says anything against that entry: its family does nothing but multiply, or the
// same case passes on another entry.
class ShapeBlame {
 public:
  explicit ShapeBlame(const DeviceResults& part) : part_(&part) {}
  bool operator()(const Result& failure);

 private:
  const DeviceResults* part_;
  std::map<std::string_view, std::set<std::string>> passed_;  // By family, the other parameters of each pass.
};

}  // namespace coopcheck
