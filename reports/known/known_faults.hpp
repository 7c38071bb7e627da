#pragma once

#include <map>
#include <string>

#include "framework/model/device/capabilities.hpp"
#include "reports/baseline.hpp"

// The driver faults that coopcheck has on record. They are built in from reports/baselines/NAME.csv, whose comments are
// their titles, from reports/devices/NAME.json, which names the driver, and from the pages docs/findings*.md.
namespace coopcheck {

// Those of one driver, in any version and on any device.
class KnownFaults {
 public:
  explicit KnownFaults(const Identity& driver);

  // The fault that has made this case fail in this way. It has no title if there is none, and never a `write_up`.
  [[nodiscard]] KnownFault behind(const Result& result) const;

 private:
  struct Sighting {
    std::string version;
    Baseline baseline;
  };

  std::string version_;
  std::vector<Sighting> sightings_;
};

// The fault's section of the manual, and the sections that it links to, as Markdown. Empty if there is none.
std::string write_up_of(const std::string& title);

// Where a run's folder keeps that.
std::string write_up_path(const std::string& title);

}  // namespace coopcheck
