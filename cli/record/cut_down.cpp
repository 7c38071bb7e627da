#include "cli/record/cut_down.hpp"

#include <fmt/ranges.h>

#include "framework/files/text_file.hpp"
#include "framework/judge/judge.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

using Workgroups = std::vector<std::array<uint32_t, 3>>;

size_t bytes_in(const Bundle& bundle) {
  size_t sum = 0;
  for (const Buffer& buffer : bundle.dispatch.buffers) sum += buffer.bytes.size();
  return sum;
}

Workgroups all_of(const std::array<uint32_t, 3>& counts) {
  Workgroups all;
  for (uint32_t i = 0; i < counts[0] * counts[1] * counts[2]; ++i)
    all.push_back({i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]});
  return all;
}

// Its bounds are those of all the legal ways, so any element that misses them is wrong.
bool is_wrong_in(const Elements& elements, const Dispatch& expected, const Contents& after) {
  Contents mixed(elements.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    const Buffer& buffer = expected.buffers[i];
    if (buffer.checks.empty()) continue;
    mixed[i] = buffer.bytes;
    for (const Check& check : buffer.checks) {
      for (size_t k = 0; k < check.addresses.values.size(); ++k)
        write_bits(mixed[i], check.addresses.values[k], bytes_of(check.expected.ideal.type),
                   check.expected.ideal.bits.values[k]);
    }
    const Bytes& given = after[i].empty() ? buffer.bytes : after[i];
    for (const Element& x : elements[i]) std::copy_n(&given[x.offset], bytes_of(x.type), &mixed[i][x.offset]);
  }
  return judge_ranges(expected, mixed).status != Status::pass;
}

std::array<uint32_t, 3> first_wrong(Workgroups left, Interpreter& interpreter, const Dispatch& expected,
                                    const Contents& after) {
  while (left.size() > 1) {
    const auto middle = left.begin() + std::ssize(left) / 2;
    interpreter.take_only({left.begin(), middle});
    const Elements written = interpreter.run_to_end({.tracking = driver::Tracking::atomics_as_run}).elements;
    left = is_wrong_in(written, expected, after) ? Workgroups(left.begin(), middle) : Workgroups(middle, left.end());
  }
  return left.front();
}

// Each buffer grows from a little until the workgroup writes what it wrote with all of it.
void shorten_buffers(Bundle& bundle, const std::array<uint32_t, 3>& workgroup, const Capabilities& device,
                     const Terms& terms) {
  Interpreter interpreter(bundle, device, terms.fingerprint, terms.timeout_seconds);
  interpreter.take_only({workgroup});
  const auto written = [&] {
    std::vector<std::pair<size_t, uint64_t>> all;
    for (const auto& of_buffer : interpreter.run_to_end({.tracking = driver::Tracking::atomics_as_run}).elements) {
      for (const Element& x : of_buffer) all.emplace_back(x.offset, x.bits);
    }
    return all;
  };
  const auto wanted = written();
  for (uint32_t i = 0; i < bundle.dispatch.buffers.size(); ++i) {
    if (std::ranges::count(bundle.dispatch.addresses, i, &AddressPatch::holder) > 0) continue;
    Bytes& bytes = bundle.dispatch.buffers[i].bytes;
    Bytes whole = std::move(bytes);
    for (size_t size = 4096;; size *= 2) {
      bytes.assign(whole.begin(), whole.begin() + static_cast<ptrdiff_t>(std::min(size, whole.size())));
      if (size >= whole.size() || written() == wanted) break;
    }
  }
}

}  // namespace

CutDown cut_down(const Examination& whole, const Capabilities& device, Terms terms, const Contents& after) {
  const Bundle& given = whole.bundle();
  if (bytes_in(given) <= mebibyte || whole.workgroups_communicate()) return {given, after};
  Interpreter interpreter(given, device, terms.fingerprint, terms.timeout_seconds);
  const std::array<uint32_t, 3> workgroup = first_wrong(
      whole.sample().empty() ? all_of(given.dispatch.workgroups) : whole.sample(), interpreter, given.dispatch, after);
  Bundle bundle = given;
  bundle.spirv = for_one_workgroup(given.spirv, workgroup);
  shorten_buffers(bundle, workgroup, device, terms);
  terms.locations = {};
  terms.accepts = nullptr;
  terms.most_work = UINT64_MAX;
  const Examination small(std::move(bundle), device, terms);
  if (small.objection().code != exit_code::success) return {given, after};
  // Only what this workgroup writes is taken from the driver.
  Contents own;
  for (size_t i = 0; i < after.size(); ++i) {
    const Buffer& buffer = small.bundle().dispatch.buffers[i];
    Bytes& bytes = own.emplace_back(buffer.bytes);
    for (const Check& check : buffer.checks) {
      for (const size_t at : check.addresses.values) {
        if (!after[i].empty()) std::copy_n(&after[i][at], bytes_of(check.expected.ideal.type), &bytes[at]);
      }
    }
  }
  if (judge_ranges(small.bundle().dispatch, own).status == Status::pass) return {given, after};
  return {small.bundle(), own,
          fmt::format("The bundle runs only workgroup {}, on {} KiB.\n", fmt::join(workgroup, ", "),
                      bytes_in(small.bundle()) / 1024)};
}

}  // namespace coopcheck
