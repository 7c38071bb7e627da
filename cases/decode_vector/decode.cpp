#include "cases/nv2/tensor_access.hpp"
#include "cases/support/sampler.hpp"

namespace coopcheck::decode_vector_decode {
namespace {

// Groups run along the tensor's last axis, whatever the view does.
const std::vector<std::optional<ViewForm>> views{std::nullopt, ViewForm{{0, 1}}, ViewForm{{1, 0}}, ViewForm{{0, 2, 1}},
                                                 ViewForm{{1, 2, 0}}};

NamedForm vector_form(Decoder decoder, uint32_t lanes, uint32_t groups, const std::optional<ViewForm>& view,
                      ClampMode mode) {
  TensorForm form{.rank = view ? static_cast<uint32_t>(view->permutation.size()) : 2,
                  .mode = mode,
                  .view = view,
                  .decoder = decoder,
                  .block_words = groups == 3 ? 3U : 1U,
                  .vector_lanes = lanes};
  form.blocks.assign(form.rank, groups == 3 ? 2 : 1);
  form.blocks.back() = lanes * groups;
  const std::string view_name = name_of_view(view) + (view && view->clipped ? "_clipped" : "");
  return {
      {{"lanes", numbered("v", lanes)}, {"groups", numbered("groups", groups)}, {"view", view_name}, {"clamp", mode}},
      form};
}

// The geometries have odd offsets, spans and clips, which cut through groups.
void enumerate_coordinates(const Capabilities& device, Cases& cases) {
  std::vector<NamedForm> forms;
  for (const uint32_t lanes : {2U, 4U, 8U}) {
    for (const uint32_t groups : {1U, 3U, 4U}) {
      for (std::optional<ViewForm> view : views) {
        for (const bool clipped : {false, true}) {
          if (clipped && !view) continue;
          if (view) view->clipped = clipped;
          const ClampMode mode = all_clamp_modes[Random(forms.size()).below(all_clamp_modes.size())];
          forms.push_back(vector_form(Decoder::hash, lanes, groups, view, mode));
        }
      }
    }
  }
  add_tensor_accesses(device, cases, nv2_types(device, cases), forms);
}

// Two f16 or four u8 in one word.
void enumerate_packed(const Capabilities& device, Cases& cases) {
  std::vector<SizedType> types = nv2_types(device, cases);
  if (types.empty()) return;
  std::erase_if(types, [](const SizedType& type) { return !type.features.empty(); });
  const TypeSupport support(device, true);
  for (const Use use : {Use::a, Use::b, Use::accumulator}) {
    for (const Component component : {Component::f16, Component::u8}) {
      const MatrixType wide{component, use, 64, 32, Scope::workgroup, 64};
      if (const auto needs = support.needs(wide)) types.push_back({wide, {{"type", wide}}, *needs});
    }
  }
  for (const SizedType& type : types) {
    const Component component = type.shape.component;
    if (component != Component::f16 && component != Component::u8) continue;
    for (const std::optional<ViewForm>& view : views) {
      const Params drawn_by = type.within(cases).with({{"view", name_of_view(view)}}).params();
      for (const ClampMode mode : one_of(cases, drawn_by, "mode", all_clamp_modes)) {
        add_tensor_access(device, cases, type, vector_form(Decoder::unpack, 4 / bytes_of(component), 1, view, mode));
      }
    }
  }
}

// The two decoders disagree on purpose and either value passes, which shows which one the driver called.
void enumerate_usage(const Capabilities& device, Cases& cases) {
  std::vector<NamedForm> forms;
  for (const uint32_t lanes : {2U, 4U, 8U}) {
    for (const std::optional<ViewForm>& view : {views[0], views[2]}) {
      forms.push_back(vector_form(Decoder::tell_tale, lanes, 4, view, ClampMode::constant));
    }
  }
  add_tensor_accesses(device, cases, nv2_types(device, cases), forms, 8);
}

FamilyTraits traits(std::string_view rule) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, Feature::decode_vector},
          .quick = Coverage::values,
          .slow = true};
}

const Family coordinates{"decode_vector.coordinates", traits("decode_vector.group"), enumerate_coordinates};
const Family packed{"decode_vector.packed", traits("decode_vector.group"), enumerate_packed};
const Family usage{"decode_vector.usage", traits("decode_vector.either"), enumerate_usage};

}  // namespace
}  // namespace coopcheck::decode_vector_decode
