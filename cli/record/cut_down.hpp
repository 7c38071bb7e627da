#pragma once

#include "cli/check/examination.hpp"

namespace coopcheck {

struct CutDown {
  Bundle bundle;
  Contents after;       // What the driver left in it.
  std::string account;  // Empty, or a line.
};

// Of a large dispatch that the driver got wrong: its first wrong workgroup, with its id and the dispatch's size, and
// each buffer up to the last byte that matters to it. All is kept if that cannot be done.
CutDown cut_down(const Examination& whole, const Capabilities& device, Terms terms, const Contents& after);

}  // namespace coopcheck
