#pragma once

#include "cases/nv2/tensor_form.hpp"
#include "cases/support/shapes.hpp"

namespace coopcheck {

struct NamedForm {
  Params params;
  TensorForm form;
};

// Adds the cases of one pipeline: one for each overhang that the clamp mode allows, and some random geometries.
void add_tensor_access(const Capabilities& device, const Cases& cases, const SizedType& type, const NamedForm& named);

// A driver may spell out a general form's addressing for every element. Beyond this size, compiling that has been seen
// to take a correct driver a minute, which must not become a timeout.
inline constexpr uint32_t most_elements_for_any_form = 2048;

// Among the types up to that size, does that for each form with two of the types, and for one type in `type_period`
// with one of the forms.
void add_tensor_accesses(const Capabilities& device, const Cases& cases, std::vector<SizedType> types,
                         const std::vector<NamedForm>& forms, uint32_t type_period = 1);

// Parts of names.
std::string name_of_view(const std::optional<ViewForm>& view);    // no_view, p102
std::string name_of_blocks(const std::vector<uint32_t>& blocks);  // block1x32

}  // namespace coopcheck
