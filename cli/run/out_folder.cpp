#include "cli/run/out_folder.hpp"

#include <set>

#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"

namespace coopcheck {

void clear_earlier_run(const OutputFolder& out, const RunReport& report) {
  for (const std::string& name : report_names(report.record)) {
    const bool can_go_beside = name.find('/') != std::string::npos && out.is_input(name);
    out.require_writable(can_go_beside ? out.writable(name) : name);
  }
  for (const RunDevice& device : report.record.devices)
    out.require_writable(out.unused("failures/" + device.slug + "/_"));

  std::set<std::string> kept;
  for (const Result& result : report.results)
    kept.insert({result.verdict.bundle, result.known_fault.write_up, "run.json", "results.jsonl", "logs"});
  // A bundle goes whole, or stays whole.
  std::set<std::string> parts;
  for (const std::string& name : out.written()) {
    const std::vector<std::string_view> steps = split(name, '/');
    if (kept.contains(std::string(steps[0]))) continue;
    const bool is_in_bundle = steps.size() > 3 && steps[0] == "failures";
    parts.insert(is_in_bundle ? name.substr(0, steps[3].data() - name.data() - 1) : name);
  }
  for (const std::string& part : parts) {
    if (!kept.contains(part)) out.remove(part);
  }
}

}  // namespace coopcheck
