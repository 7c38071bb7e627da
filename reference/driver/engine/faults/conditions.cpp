// Faults that need several conditions at once, as the mutants do.
#include "reference/driver/engine/faults/provenance.hpp"
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

bool is_in(S s, Flow flow) { return Provenance(s.decoder.module).flow_around(s.source) == flow; }

constexpr std::array<Fault, 2> condition_table{{
    {{"negation_in_switch", "khr", "Within a switch, negating an integer matrix loses its last row"},
     [](S s) { return s.gives(Op::OpSNegate) && is_in(s, Flow::switch_case); },
     lose_last_row},
    {{"per_element_in_switch", "nv2", "Within a switch, a per-element operation loses its last column"},
     [](S s) { return s.is(Op::OpCooperativeMatrixPerElementOpEXT) && is_in(s, Flow::switch_case); },
     lose_last_column},
}};

}  // namespace

std::span<const Fault> condition_faults() { return condition_table; }

}  // namespace coopcheck::driver
