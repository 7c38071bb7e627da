#include "reports/device_results.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/ranges.h>
#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

bool lies_in(std::string_view folder, const std::string& path) {
  const std::vector<std::string_view> steps = split(path, '/');
  const auto leads_down = [](std::string_view step) { return !step.empty() && step != "." && step != ".."; };
  return steps.size() > 1 && steps.front() == folder && is_plain_word(path) && std::ranges::all_of(steps, leads_down);
}

}  // namespace

std::vector<DeviceResults> results_by_device(const RunReport& report) {
  std::map<std::string_view, DeviceResults> by_slug;
  for (const RunDevice& device : report.record.devices) by_slug[device.slug].device = &device;
  for (const Result& result : report.results) {
    DeviceResults& part = by_slug[result.device];
    part.results.push_back(&result);
    part.tally.add(result);
  }
  std::vector<DeviceResults> devices;
  for (auto& [slug, part] : by_slug) {
    part.slug = slug;
    std::ranges::stable_sort(part.results, {}, [](const Result* r) { return std::tie(r->family, r->name); });
    devices.push_back(std::move(part));
  }
  return devices;
}

ResultList those(std::span<const Result* const> results, bool (*wanted)(const Result&)) {
  ResultList chosen;
  std::ranges::copy_if(results, std::back_inserter(chosen), [&](const Result* result) { return wanted(*result); });
  return chosen;
}

std::vector<std::span<const Result* const>> by_family(std::span<const Result* const> results) {
  std::vector<std::span<const Result* const>> families;
  for (auto first = results.begin(); first != results.end();) {
    const std::string_view family = (*first)->family;
    const auto end = std::find_if(first, results.end(), [&](const Result* r) { return r->family != family; });
    families.emplace_back(first, end);
    first = end;
  }
  return families;
}

std::span<const Result* const> results_of(const DeviceResults& part, std::string_view family) {
  return std::ranges::equal_range(part.results, family, {}, &Result::family);
}

Tally tally_of(std::span<const Result* const> results) {
  Tally tally;
  for (const Result* result : results) tally.add(*result);
  return tally;
}

std::string_view parameter_of(const Result& result, std::string_view key) {
  const auto found = std::ranges::find(result.params, key, &Param::key);
  return found == result.params.end() ? std::string_view() : found->text;
}

bool has_bundle(const Result& result) { return lies_in("failures", result.verdict.bundle); }
bool has_write_up(const Result& result) { return lies_in(write_up_folder, result.known_fault.write_up); }

std::string sighting_of(const KnownFault& fault) {
  return printable_line(fmt::format("{}known fault, seen in {}", fault.is_same_version ? "" : "looks like a ",
                                    fmt::join(fault.versions, " and ")));
}

RunOptions options_for(const RunOptions& options, const RunDevice* device) {
  if (device == nullptr || !device->own_options) return options;
  RunOptions own = *device->own_options;
  own.out = options.out;
  return own;
}

std::string_view outcome_of(const Result& result) {
  const Status status = result.verdict.status;
  if (status == Status::fail && result.verdict.kind != FailureKind::none) return name_of(result.verdict.kind);
  if (status == Status::pass && !result.expected) return "unexpected pass";
  if (status == Status::unsupported && !result.expected) return "lost support";
  if (status == Status::skipped && !result.expected) return "not run";
  return name_of(status);
}

}  // namespace coopcheck
