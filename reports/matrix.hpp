#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reports/evidence.hpp"

namespace coopcheck {

enum class Support : uint8_t { not_advertised, not_tested, compiles, verified, failing };

std::string_view name_of(Support support);

// The capability matrix, apart from any way of showing it. Its text is as the drivers gave it.
struct CapabilityMatrix {
  struct Column {
    std::string slug;
    Identity identity;
    std::map<std::string, std::string> measured;
  };
  struct Cell {
    Support support = Support::not_advertised;
    Tally tally;
    std::span<const Result* const> failures;  // It points into the evidence.
  };
  struct Row {
    std::string name;
    std::vector<Cell> cells;  // One for each column.
  };
  struct Section {
    std::string title;
    std::string heading;  // Of the column of names.
    std::vector<Row> rows;
  };

  std::vector<Column> columns;
  std::vector<Section> sections;  // None is empty.
};

// One column for each device, in the order given.
CapabilityMatrix matrix_of(std::span<const Evidence> devices);

// The counts behind a cell's state, such as "3 of 40, 1 known". It may be empty.
std::string counts_of(const CapabilityMatrix::Cell& cell);

// `complete` is false for a run that stopped early.
std::string markdown_of(const CapabilityMatrix& matrix, bool complete);
// index.html. `devices` are all of the run, the columns among them.
std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const DeviceResults> devices);

}  // namespace coopcheck
