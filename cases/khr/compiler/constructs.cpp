#include "cases/khr/compiler/constructs.hpp"

#include <array>

// Each construct is written once, in what GLSL and C++ have in common. The shader gets its text, and the host runs it
// to learn what path n must do. shaders/khr/control_flow.comp has its own versions of the other macros.
#define CONSTRUCT(name, ...)                                                                  \
  Construct {                                                                                 \
    name, #__VA_ARGS__ " SHOW;", [](uint n, std::vector<Event>& events) { __VA_ARGS__ SHOW; } \
  }
#define STEP(variant) events.push_back(Event::step##variant)
#define SHOW events.push_back(Event::show)
#define FALL_THROUGH [[fallthrough]];
#define FLATTEN
#define DONT_UNROLL

namespace coopcheck {
namespace {

using uint = uint32_t;

// clang-format off
constexpr std::array constructs{
    CONSTRUCT("if", if (n % 2 == 1) { STEP(0); }),
    CONSTRUCT("if_else", if (n % 2 == 0) { STEP(0); } else { STEP(1); }),
    CONSTRUCT("flattened", FLATTEN if (n < 2) { STEP(0); } else { STEP(1); }),
    CONSTRUCT("nested_if", if (n % 2 == 1) { if (n == 1) { STEP(0); } else { STEP(1); } }),
    CONSTRUCT("two_ifs", if (n % 2 == 1) { STEP(0); } SHOW; if (n >= 2) { STEP(1); }),
    CONSTRUCT("switch", switch (n) { case 0: case 3: STEP(0); break; case 1: break; default: STEP(1); }),
    // NOLINTNEXTLINE(bugprone-switch-missing-default-case): that is the form.
    CONSTRUCT("fallthrough", switch (n) { case 1: STEP(0); SHOW; FALL_THROUGH case 2: STEP(1); }),
    CONSTRUCT("for", for (uint k = 0; k < n; ++k) { STEP(1); }),
    CONSTRUCT("do_while", uint k = 0; do { SHOW; STEP(0); } while (k++ < n);),
    CONSTRUCT("loop_branch", for (uint k = 0; k < n; ++k) { if (k % 2 == 0) { STEP(0); } else { STEP(1); } SHOW; }),
    CONSTRUCT("break", DONT_UNROLL for (uint k = 0; k < 3; ++k) { STEP(0); if (k == n) { break; } STEP(1); }),
    CONSTRUCT("continue",
              DONT_UNROLL for (uint k = 0; k < 3; ++k) { STEP(0); if (k == n) { continue; } SHOW; STEP(1); }),
    CONSTRUCT("nested_loops",
              for (uint k = 0; k < n; ++k) { STEP(0); for (uint inner = 0; inner < k; ++inner) { STEP(1); } SHOW; }),
    CONSTRUCT("return", STEP(0); SHOW; if (n % 2 == 1) { return; } STEP(1);),
    CONSTRUCT("return_from_loop",
              DONT_UNROLL for (uint k = 0; k < 3; ++k) { if (k == n) { SHOW; return; } STEP(0); } STEP(1);),
};
// clang-format on

}  // namespace

std::span<const Construct> control_flow_constructs() { return constructs; }

}  // namespace coopcheck
