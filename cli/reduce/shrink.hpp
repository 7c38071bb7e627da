#pragma once

#include "framework/bundle/bundle_file.hpp"

namespace coopcheck {

struct Shrinking {
  std::function<bool(const Bundle&)> still_fails;
  std::function<bool()> wants_to_stop;
};

// The shader as the file that people edit: shader.comp if that makes the module, and else assembly.
std::string text_of(const Bundle& bundle);

// Tries smaller and smaller bundles, until no edit is left or it is told to stop. Returns whether none was left.
bool shrink(Bundle failing, const Shrinking& shrinking);

}  // namespace coopcheck
