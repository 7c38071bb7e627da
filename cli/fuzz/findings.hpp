#pragma once

#include "cli/fuzz/campaign.hpp"
#include "framework/runner/bundler.hpp"

namespace coopcheck {

// The causes in earlier findings files.
std::vector<generator::Cause> known_causes(const std::vector<std::string>& files);

// A heading that names the failure and `where` it was, and below it the message, fit for a terminal.
std::string failure_text(const Verdict& verdict, std::string_view where, bool is_known = false);

// What a campaign leaves in one device's folder: a bundle for each finding, and its part of findings.txt, after the
// parts of earlier campaigns.
class FindingsFolder {
 public:
  FindingsFolder(const OutputFolder& out, const Target& target, const RunOptions& options,
                 const std::vector<generator::Cause>& known);

  // Saves a finding at once, so that a campaign that is killed loses none.
  void add(const generator::Finding& finding);
  // Prints the grouped findings and then `ending`, and saves them in place of those that were added.
  void finish(const std::vector<generator::Finding>& findings, const std::string& ending);

 private:
  [[nodiscard]] const std::string& bundle_place(const Case& test) const;
  [[nodiscard]] std::string describe(const generator::Finding& finding) const;
  void write_bundle_of(const generator::Finding& finding);

  const OutputFolder* out_;
  std::string file_;
  mutable std::map<std::string, std::string> bundle_places_;  // By the case's name.
  const Target* target_;
  const RunOptions* options_;
  BundleWriter bundles_;
  std::string earlier_;
  std::string added_;
};

}  // namespace coopcheck
