#include "cases/khr/compiler/form_file.hpp"
#include "cases/khr/compiler/forms.hpp"

namespace coopcheck {

void add_values(const Capabilities& device, const Cases& cases, const Subjects& subjects) {
  std::vector<MatrixType> types = subjects.types;
  std::erase_if(types, [&](const MatrixType& type) { return cases.is_lean() && !has_arithmetic(type.component); });
  for (const FormFile& form : form_files("khr/values/")) {
    const Cases of_form = cases.with({{"form", form.name()}});
    for (const MatrixType& type : some_of(of_form, form.name(), types)) {
      Pipeline pipeline = matrix_pipeline(device, form.path, type).define("M_USE", static_cast<uint32_t>(type.use));
      pipeline.specialize(0, type.rows).specialize(1, type.columns).specialize(2, 4);
      of_form.add({{"type", type}}, pipeline, form.prepare(type, cases.is_lean()));
    }
  }
}

namespace {

const Family values_family{
    "khr.values",
    {.rule = "khr.specialization.types[form=specialized_shape] "
             "khr.specialization.arrays[form=array_specialized_length] khr.composite.value",
     .sample = 3,
     .quick = Coverage::values,
     .lean = true},
    [](const Capabilities& device, Cases& cases) { add_values(device, cases, advertised_subjects(device)); }};

}  // namespace
}  // namespace coopcheck
