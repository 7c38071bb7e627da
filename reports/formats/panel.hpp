#pragma once

#include <nlohmann/json.hpp>

#include "reports/analysis/faults.hpp"

namespace coopcheck {

// The data of panel.html, which shows one fault. All of its text is printable.
class Panels {
 public:
  Panels(const OutputFolder& out, const RunOptions& options);

  nlohmann::json panel_of(const Fault& fault, const DeviceResults& part);

 private:
  [[nodiscard]] std::string text_in(const std::string& file) const;
  [[nodiscard]] nlohmann::json bundle_of(const Result& example) const;
  nlohmann::json share_of(const Fault::Share& share);

  const OutputFolder* out_;
  const RunOptions* options_;
  std::vector<std::string> files_;  // Those that this command wrote, sorted. No other is read.
  size_t cases_left_ = 5000;        // How many more the page may list.
};

}  // namespace coopcheck
