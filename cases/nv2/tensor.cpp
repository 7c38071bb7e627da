#include "cases/nv2/tensor_access.hpp"
#include "cases/support/sampler.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::nv2_tensor {
namespace {

constexpr uint32_t usual_rank = 2;
const Cap memory_cap{"nv2.tensor_*",
                     "Only a tensor of rank {} lies behind a buffer address, or in shared memory if it fits "
                     "there.",
                     {usual_rank},
                     "That rank is what applications use, and higher ones would not fit in shared memory."};

NamedForm layout_form(const TensorForm& form) {
  return {
      {{"rank", numbered("rank", form.rank)}, {"clamp", form.mode}, {"strides", form.strides}, {"memory", form.memory}},
      form};
}

template <Direction direction>
void enumerate_layouts(const Capabilities& device, Cases& cases) {
  std::vector<NamedForm> forms;
  for (uint32_t rank = 1; rank <= 5; ++rank) {
    for (const ClampMode mode : all_clamp_modes) {
      for (const Strides strides : {Strides::implied, Strides::given, Strides::aligned}) {
        for (const Memory memory : memories) {
          if (memory != Memory::buffer &&
              (rank != usual_rank || (memory == Memory::shared && strides == Strides::aligned)))
            continue;
          forms.push_back(layout_form({direction, rank, mode, strides, memory}));
        }
      }
    }
  }
  const std::vector<SizedType> types = nv2_types(device, cases);
  add_tensor_accesses(device, cases, types, forms, 2);
  // Large matrices get the form that applications give them.
  const NamedForm plain = layout_form({direction, 2, ClampMode::constant, Strides::aligned});
  for (SizedType type : types) {
    if (type.shape.elements() <= most_elements_for_any_form || !one_in(cases, type.params, "large", 4)) continue;
    type.tier = Tier::full;
    add_tensor_access(device, cases, type, plain);
  }
}

template <Direction direction>
void enumerate_views(const Capabilities& device, Cases& cases) {
  const std::vector<std::vector<uint32_t>> permutations{{0},       {0, 1},    {1, 0},       {0, 2, 1},
                                                        {1, 2, 0}, {2, 0, 1}, {3, 1, 0, 2}, {2, 4, 1, 0, 3}};
  std::vector<NamedForm> forms;
  for (const std::vector<uint32_t>& permutation : permutations) {
    for (const Extents extents : {Extents::spans, Extents::dimensions, Extents::strided}) {
      for (const bool clipped : {false, true}) {
        const ViewForm view{permutation, extents, clipped};
        const Params params{
            {"view", name_of_view(view)}, {"extents", extents}, {"clip", clipped ? "clipped" : "whole"}};
        // A view with dimensions of its own need not have the layout's rank.
        const auto ranks = extents == Extents::spans ? std::vector{static_cast<uint32_t>(permutation.size())}
                                                     : std::vector{1U, 2U, 3U, 4U};
        for (const uint32_t rank : one_of(cases, params, "rank", ranks)) {
          for (const ClampMode mode : one_of(cases, params, "mode", all_clamp_modes)) {
            forms.push_back({cases.with(params).with({{"rank", numbered("rank", rank)}, {"clamp", mode}}).params(),
                             {.direction = direction, .rank = rank, .mode = mode, .view = view}});
          }
        }
      }
    }
  }
  add_tensor_accesses(device, cases, nv2_types(device, cases), forms, 3);
}

FamilyTraits traits(std::string_view rule) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, Feature::nv2_tensor_addressing},
          .quick = Coverage::values,
          .slow = true};
}

const Family tensor_load{"nv2.tensor_load",
                         traits("nv2.tensor.address nv2.tensor.layout "
                                "nv2.tensor.clamp[geometry=before|beyond|around|outside]"),
                         enumerate_layouts<Direction::load>};
const Family tensor_store{"nv2.tensor_store",
                          traits("nv2.tensor.address nv2.tensor.layout "
                                 "nv2.tensor.dropped_store[geometry=before|beyond|around|outside]"),
                          enumerate_layouts<Direction::store>};
const Family view_load{"nv2.view_load", traits("nv2.tensor.view nv2.tensor.clip[clip=clipped]"),
                       enumerate_views<Direction::load>};
const Family view_store{"nv2.view_store", traits("nv2.tensor.view nv2.tensor.clip[clip=clipped]"),
                        enumerate_views<Direction::store>};

}  // namespace
}  // namespace coopcheck::nv2_tensor
