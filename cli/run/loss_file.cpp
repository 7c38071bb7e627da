#include "cli/run/loss_file.hpp"

#include "framework/files/result_file.hpp"

namespace coopcheck {
namespace {

constexpr const char* file_name = "losses.jsonl";
constexpr const char* loss_name = "run.unattributed";

}  // namespace

// Each loss is a line as in results.jsonl, and so is each case that was in flight, after it.
void write_losses(const OutputFolder& out, const LossesByDevice& losses) {
  std::string text;
  for (const auto& [device, of_device] : losses) {
    for (const Loss& loss : of_device) {
      text += result_to_json({device, loss_name, loss.verdict, false}) + '\n';
      for (const std::string& name : loss.in_flight) text += result_to_json({device, name, {Status::skipped}}) + '\n';
    }
  }
  if (text.empty()) {
    out.remove(file_name);
  } else {
    out.write(file_name, text);
  }
}

LossesByDevice read_losses(const std::filesystem::path& out) {
  LossesByDevice losses;
  if (!std::filesystem::exists(out / file_name)) return losses;
  for (const Result& line : read_result_file(out / file_name).results) {
    std::vector<Loss>& of_device = losses[line.device];
    if (line.name == loss_name || of_device.empty()) of_device.push_back({line.verdict});
    if (line.name != loss_name) of_device.back().in_flight.insert(line.name);
  }
  return losses;
}

}  // namespace coopcheck
