// Programs whose arrays, workgroup, loops and paths take their shape from specialization constants.
//
// Besides its results, a form file may have these lines:
//   Constants: 1=4 2=-1   the value given to each constant_id. Ids 0, 8 and 9 always get the workgroup's size, and the
//                         rows and columns of the matrix.
//   Subgroups: 2          it needs so many, and sets the workgroup's size itself
//   Version: 5            of SPIR-V 1
//   Quick: yes            it stands for its folder in the quick tier; `hardware` leaves software devices out
#include "cases/khr/compiler/form_file.hpp"
#include "cases/khr/compiler/forms.hpp"
#include "cases/support/usual_entry.hpp"

namespace coopcheck::khr_specialization {
namespace {

// No form keeps more in shared memory, whether it is specialized or not.
constexpr uint32_t most_shared_tiles = 4;

uint32_t number_after(const FormFile& form, std::string_view key, uint32_t otherwise) {
  const std::vector<std::string> found = form.words_after(key);
  return found.empty() ? otherwise : std::stoi(found.front());
}

// A shared array that is no multiple of 16 bytes would raise the disputed question of how the next one is aligned.
bool fits(const Capabilities& device, const MatrixType& type, uint32_t subgroups) {
  const Placement second = plain_placement(type, 1);
  return second.offset % 16 == 0 && second.stride % 4 == 0 &&
         most_shared_tiles * second.offset <= shared_memory_for(device, type.scope) &&
         (subgroups == 0 || (type.scope == Scope::subgroup && subgroups <= max_subgroups(device)));
}

Pipeline pipeline_of(const Capabilities& device, const FormFile& form, const MatrixType& type, uint32_t subgroups) {
  Pipeline pipeline = matrix_pipeline(device, form.path, type);
  pipeline.define("M_USE", static_cast<uint32_t>(type.use)).define("M_BYTES", bytes_of(type.component));
  pipeline.specialize(8, type.rows).specialize(9, type.columns);
  pipeline.spirv_minor_version = std::min(pipeline.spirv_minor_version, number_after(form, "Version", 6));
  if (subgroups != 0) {
    hold_instances(pipeline, device, type.scope, subgroups);
    // From SPIR-V 1.6 on, a specialized workgroup size is LocalSizeId, which needs maintenance4.
    pipeline.define("OWN_WORKGROUP_SIZE").require({Feature::maintenance4});
    pipeline.specialize(0, subgroups * device.limits.subgroup_size);
  }
  for (const std::string& given : form.words_after("Constants")) {
    pipeline.specialize(std::stoi(given), std::stoi(given.substr(given.find('=') + 1)));
  }
  return pipeline;
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const FormFile& form : form_files("khr/specialization/")) {
    const std::vector<std::string> quick = form.words_after("Quick");
    const bool is_quick = !quick.empty() && (quick.front() == "yes" || !device.identity.is_software());
    const Cases of_form = cases.with({{"form", form.name()}}, is_quick ? Tier::quick : Tier::full);
    const uint32_t subgroups = number_after(form, "Subgroups", 0);
    std::vector<MatrixType> types = matrix_types(device);
    std::erase_if(types, [&](const MatrixType& type) { return !fits(device, type, subgroups); });
    for (const MatrixType& type : some_of(of_form, form.name(), types)) {
      of_form.add({{"type", type}}, pipeline_of(device, form, type, subgroups), form.prepare(type));
    }
  }
}

const Family family{
    "khr.specialization",
    {.rule = "khr.specialization.arrays khr.specialization.workgroup_size khr.specialization.control_flow",
     .sample = 3,
     .quick = Coverage::values,
     .quick_ignores = "type"},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_specialization
