#include "cases/support/control_flow.hpp"

namespace coopcheck {
namespace {

// Large matrices are costly to compile, so these take one construct of each kind.
Samples fewer_samples(const Capabilities& device, const Subjects& subjects) {
  Samples samples = control_flow_samples(device, subjects);
  const bool shared_by_workgroup = !subjects.entries.empty() && subjects.entries.front().scope == Scope::workgroup;
  std::erase_if(samples, [&](const Sample& sample) {
    const std::string& construct = sample.params[0].text;
    const bool is_wanted = construct == "if_else" || construct == "for" || construct == "return_from_loop";
    return !shared_by_workgroup && (!is_wanted || sample.params[2].text != "by_subgroup");
  });
  return samples;
}

void enumerate(const Capabilities& device, Cases& cases) {
  add_flexible_samples(device, cases, fewer_samples, 1, {"load_stride", "store_layout", "fill", "accumulate"});
}

const Family family{"nv2.control_flow",
                    {.rule = "VK_NV_cooperative_matrix2: control flow need only be uniform within the matrix's scope",
                     .needs = {Feature::cooperative_matrix, Feature::nv2_flexible_dimensions},
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck
