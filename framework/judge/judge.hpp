#pragma once

#include "framework/model/dispatch.hpp"

namespace coopcheck {

// Each buffer between its guard zones, as the device gets it.
std::vector<Bytes> framed_buffers(const Dispatch& dispatch);

// Judges the frames that came back: every checked element, and that no other byte changed.
Verdict judge(const Dispatch& dispatch, const std::vector<Bytes>& frames);

// These take what is left in each buffer's range, or nothing for a range that is unchanged.
std::vector<Bytes> frames_with(const Dispatch& dispatch, const std::vector<Bytes>& ranges);
Verdict judge_ranges(const Dispatch& dispatch, const std::vector<Bytes>& ranges);

}  // namespace coopcheck
