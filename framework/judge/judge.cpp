#include "framework/judge/judge.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "framework/judge/explain.hpp"
#include "framework/model/device/noise.hpp"

namespace coopcheck {
namespace {

Bytes framed(const Buffer& buffer) {
  return coopcheck::framed(buffer.bytes, buffer.descriptor_offset, guard_noise(buffer.name));
}

auto range_of(const Buffer& buffer, auto& frame) {
  return std::span(frame).subspan(buffer.range_in_frame(), buffer.bytes.size());
}

struct Findings {
  std::vector<std::string> faults;
  std::vector<std::string> doubts;
  std::string picture;
  PicturedMatrix pictured;
};

// Also copies the checked elements into `reference`, so that whatever still differs afterwards is a stray write.
void judge_check(const Dispatch& dispatch, const Buffer& buffer, const Check& check, const Bytes& frame,
                 std::span<uint8_t> reference, Findings& findings) {
  const std::span<const uint8_t> range = range_of(buffer, frame);
  const uint32_t size = bytes_of(check.expected.ideal.type);
  Grid<uint64_t> actual = check.expected.ideal.bits;
  Grid<Grade> grades(actual.rows, actual.columns, Grade::right);
  Grade worst = Grade::right;
  for (size_t i = 0; i < actual.values.size(); ++i) {
    const size_t address = check.addresses.values[i];
    if (address == nowhere) continue;
    actual.values[i] = read_bits(range, address, size);
    write_bits(reference, address, size, actual.values[i]);
    grades.values[i] = grade(check.expected, i, actual.values[i]);
    worst = std::max(worst, grades.values[i]);
  }
  if (worst == Grade::wrong) findings.faults.push_back(explain_wrong_elements(buffer, check, actual, grades));
  if (worst == Grade::wrong && findings.picture.empty()) {
    findings.picture = picture_of(grades);
    findings.pictured = {grades.rows, grades.columns,
                         static_cast<uint64_t>(std::ranges::count(grades.values, Grade::wrong))};
    const std::string stride =
        explain_stride(dispatch, check, actual, std::span(frame).subspan(buffer.range_in_frame()));
    if (!stride.empty()) findings.faults.back() += '\n' + stride;
  }
  if (worst == Grade::doubtful) findings.doubts.push_back(explain_doubtful_elements(check, actual, grades));
}

void judge_buffer(const Dispatch& dispatch, const Buffer& buffer, const Bytes& frame, Findings& findings) {
  Bytes reference = framed(buffer);
  for (const Check& check : buffer.checks) {
    judge_check(dispatch, buffer, check, frame, range_of(buffer, reference), findings);
  }
  if (buffer.exempt == Exempt::range) std::ranges::copy(range_of(buffer, frame), range_of(buffer, reference).begin());
  if (buffer.exempt != Exempt::frame && frame != reference) {
    findings.faults.push_back(explain_stray_writes(buffer, reference, frame));
  }
}

std::string first_few(std::vector<std::string> texts) {
  constexpr size_t most = 3;
  if (const size_t count = texts.size(); count > most) {
    texts.resize(most);
    texts.push_back(fmt::format("and {} more findings like these", count - most));
  }
  return fmt::format("{}", fmt::join(texts, "\n"));
}

Verdict inspected(const Dispatch& dispatch, const std::vector<Bytes>& frames) {
  std::vector<Bytes> ranges;
  for (size_t i = 0; i < frames.size(); ++i) {
    const std::span<const uint8_t> range = range_of(dispatch.buffers[i], frames[i]);
    ranges.emplace_back(range.begin(), range.end());
  }
  return dispatch.inspect(ranges);
}

Bytes framed_with(const Buffer& buffer, const Bytes& range) {
  Bytes frame = framed(buffer);
  std::ranges::copy(range, &frame[buffer.range_in_frame()]);
  return frame;
}

Verdict mismatch_of(const Findings& findings) {
  Verdict verdict = mismatch(first_few(findings.faults));
  verdict.picture = findings.picture;
  verdict.pictured = findings.pictured;
  return verdict;
}

}  // namespace

std::vector<Bytes> frames_with(const Dispatch& dispatch, const std::vector<Bytes>& ranges) {
  std::vector<Bytes> frames;
  frames.reserve(ranges.size());
  for (size_t i = 0; i < ranges.size(); ++i) frames.push_back(framed_with(dispatch.buffers[i], ranges[i]));
  return frames;
}

Verdict judge_ranges(const Dispatch& dispatch, const std::vector<Bytes>& ranges) {
  if (dispatch.inspect) return judge(dispatch, frames_with(dispatch, ranges));
  Findings findings;
  for (size_t i = 0; i < ranges.size(); ++i) {
    const Buffer& buffer = dispatch.buffers[i];
    if (!ranges[i].empty() || !buffer.checks.empty())
      judge_buffer(dispatch, buffer, framed_with(buffer, ranges[i]), findings);
  }
  return findings.faults.empty() ? Verdict{} : mismatch_of(findings);
}

std::vector<Bytes> framed_buffers(const Dispatch& dispatch) {
  std::vector<Bytes> frames;
  frames.reserve(dispatch.buffers.size());
  for (const Buffer& buffer : dispatch.buffers) frames.push_back(framed(buffer));
  return frames;
}

Verdict judge(const Dispatch& dispatch, const std::vector<Bytes>& frames) {
  Findings findings;
  for (size_t i = 0; i < frames.size(); ++i) judge_buffer(dispatch, dispatch.buffers[i], frames[i], findings);
  if (!findings.faults.empty()) return mismatch_of(findings);
  Verdict verdict = dispatch.inspect ? inspected(dispatch, frames) : Verdict{};
  if (verdict.status == Status::pass && verdict.warning.empty()) verdict.warning = first_few(findings.doubts);
  return verdict;
}

}  // namespace coopcheck
