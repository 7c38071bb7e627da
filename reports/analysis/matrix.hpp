#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/files/output.hpp"
#include "reports/analysis/evidence.hpp"
#include "reports/analysis/faults.hpp"
#include "reports/analysis/verdicts.hpp"

namespace coopcheck {

// All that the results of one device show.
struct Assessment {
  const DeviceResults* part = nullptr;
  std::string scope;
  Evidence evidence;  // It is empty for results of no listed device.
  Verdicts verdicts;
  std::vector<Fault> faults;
};
Assessment assessment_of(const DeviceResults& part, const RunRecord& record);

enum class Support : uint8_t {
  not_advertised,
  does_not_apply,
  not_tested,
  compiles,
  verified,
  failing,
  measured,
  not_measured
};

std::string_view name_of(Support support);

// The capability matrix, apart from any way of showing it. Its text is as the drivers gave it.
struct CapabilityMatrix {
  struct Cell {
    Support support = Support::not_advertised;
    std::string text;  // Such as "3 of 40, 1 known". It may be empty.
    ResultList failures;
    double bar = 0;      // A rate, as a part of the device's highest in that unit.
    std::string reason;  // For the state, in a sentence. It may be empty.
  };
  struct Row {
    std::string name;
    std::vector<Cell> cells;  // One for each column.
    std::string wording;      // Of a rule.
  };
  struct Section {
    std::string title;
    std::string heading;  // Of the column of names.
    std::vector<Row> rows;
    bool has_multiples = false;  // A row stands for every multiple of its sizes.
  };

  std::vector<const Assessment*> columns;
  std::vector<Section> sections;  // None is empty.
};

// One column for each listed device, in the order given.
CapabilityMatrix matrix_of(std::span<const Assessment> devices);
// Each extension that some column has a verdict on, and one column's verdict on any of them.
std::vector<std::string_view> extensions_in(const CapabilityMatrix& matrix);
ExtensionVerdict verdict_on(std::string_view extension, const Assessment& device);

// For something that the device advertises.
CapabilityMatrix::Cell cell_of(const ResultList& results);

// `complete` is false for a run that stopped early.
std::string markdown_of(const CapabilityMatrix& matrix, bool complete);
// index.html. `devices` are all of the run, the columns among them. `out` has the bundles and the write-ups.
std::string html_of(const CapabilityMatrix& matrix, const RunRecord& record, std::span<const Assessment> devices,
                    const OutputFolder& out);

}  // namespace coopcheck
