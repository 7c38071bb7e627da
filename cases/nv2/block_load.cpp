#include "cases/nv2/tensor_access.hpp"
#include "cases/support/sampler.hpp"

namespace coopcheck::nv2_block_load {
namespace {

// The last axis has runs of its own, as in quantised weights, and other axes have blocks too. Not all are powers of
// two.
const std::vector<std::vector<uint32_t>> block_sizes{{8},    {1, 1},  {1, 32},   {4, 4},
                                                     {3, 5}, {16, 1}, {2, 1, 8}, {1, 2, 3, 2}};

// With no decoder, one component stands for its whole block. Otherwise the pointer's type scales the address.
void add_forms(const Cases& cases, std::vector<NamedForm>& forms, const std::vector<uint32_t>& blocks, uint32_t words,
               bool transposed) {
  TensorForm form{.rank = static_cast<uint32_t>(blocks.size()),
                  .blocks = blocks,
                  .decoder = words == 0 ? Decoder::none : Decoder::hash,
                  .block_words = words};
  if (transposed) form.view = ViewForm{{1, 0}, Extents::spans, words == 3};
  const Params params{{"block", name_of_blocks(blocks)},
                      {"decoder", words == 0 ? "undecoded" : numbered("words", words)},
                      {"view", name_of_view(form.view)}};
  constexpr std::array mostly_buffers{Memory::address, Memory::buffer, Memory::buffer, Memory::buffer};
  for (const ClampMode mode : one_of(cases, params, "mode", all_clamp_modes)) {
    for (const Strides strides : one_of(cases, params, "strides", std::array{Strides::implied, Strides::given})) {
      for (const Memory memory : one_of(cases, params, "memory", mostly_buffers)) {
        std::tie(form.mode, form.strides, form.memory) = std::tuple(mode, strides, memory);
        forms.push_back(
            {cases.with(params).with({{"clamp", mode}, {"strides", strides}, {"memory", memory}}).params(), form});
      }
    }
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<NamedForm> forms;
  for (const std::vector<uint32_t>& blocks : block_sizes) {
    for (const uint32_t words : {0U, 1U, 3U}) {
      add_forms(cases, forms, blocks, words, false);
      if (blocks.size() == 2) add_forms(cases, forms, blocks, words, true);
    }
  }
  add_tensor_accesses(device, cases, nv2_types(device, cases), forms, 2);
}

const Family family{"nv2.block_load",
                    {.rule = "nv2.block.decoder[decoder=words*] nv2.block.address",
                     .needs = {Feature::cooperative_matrix, Feature::nv2_tensor_addressing, Feature::nv2_block_loads},
                     .quick = Coverage::values,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::nv2_block_load
