#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/files/capability_file.hpp"

namespace coopcheck {

enum class Support : uint8_t { not_advertised, not_tested, verified, failing };

std::string_view name_of(Support support);

// The capability matrix, apart from any way of showing it. Its text is as the drivers gave it.
struct CapabilityMatrix {
  struct Column {
    std::string slug;
    Identity identity;
  };
  struct Cell {
    Support support = Support::not_advertised;
    Tally tally;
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

// One column for each file, in the order given.
CapabilityMatrix matrix_of(std::span<const CapabilityFile> devices);

// `complete` is false for a run that stopped early.
std::string markdown_of(const CapabilityMatrix& matrix, bool complete);

}  // namespace coopcheck
