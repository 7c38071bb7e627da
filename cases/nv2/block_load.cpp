#include "cases/support/tensor_access.hpp"

namespace coopcheck {
namespace {

// The last axis has runs of its own, as in quantised weights, and other axes have blocks too. Not all are powers of
// two.
const std::vector<std::vector<uint32_t>> block_sizes{{8},    {1, 1},  {1, 32},   {4, 4},
                                                     {3, 5}, {16, 1}, {2, 1, 8}, {1, 2, 3, 2}};

// With no decoder, one component stands for its whole block. Otherwise the pointer's type scales the address.
NamedForm block_form(const std::vector<uint32_t>& blocks, uint32_t words, bool transposed) {
  TensorForm form{.rank = static_cast<uint32_t>(blocks.size()),
                  .blocks = blocks,
                  .decoder = words == 0 ? Decoder::none : Decoder::hash,
                  .block_words = words};
  if (transposed) form.view = ViewForm{{1, 0}, Extents::spans, words == 3};
  Params params{name_of_blocks(blocks), words == 0 ? "undecoded" : numbered("words", words), name_of_view(form.view)};
  form.mode = chosen(params, "mode", all_clamp_modes);
  form.strides = choice(params, "strides", 2) == 0 ? Strides::implied : Strides::given;
  form.memory = choice(params, "memory", 4) == 0 ? Memory::address : Memory::buffer;
  params.insert(params.end(), {form.mode, form.strides, form.memory});
  return {params, form};
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<NamedForm> forms;
  for (const std::vector<uint32_t>& blocks : block_sizes) {
    for (const uint32_t words : {0U, 1U, 3U}) {
      forms.push_back(block_form(blocks, words, false));
      if (blocks.size() == 2) forms.push_back(block_form(blocks, words, true));
    }
  }
  add_tensor_accesses(device, cases, nv2_types(device), forms, 2);
}

const Family family{"nv2.block_load",
                    {.rule = "SPV_NV_cooperative_matrix2, Tensor Layout and View: blocks and decode functions",
                     .needs = {Feature::cooperative_matrix, Feature::nv2_tensor_addressing, Feature::nv2_block_loads},
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck
