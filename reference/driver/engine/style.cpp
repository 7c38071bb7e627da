#include "reference/driver/engine/style.hpp"

#include <array>

namespace coopcheck::driver {
namespace {

constexpr Rounding truncated = Rounding::toward_zero;

constexpr auto variations = std::to_array<Variation>({
    {{"components_by_column", "khr", "Neighbouring invocations hold a column's elements, not a row's"},
     [](Style& s) { s.spread = Spread::by_columns; }},
    {{"components_in_runs", "khr", "Each invocation holds consecutive elements"},
     [](Style& s) { s.spread = Spread::in_runs; }},
    {{"components_scrambled", "khr", "Every matrix type has its own irregular map of elements to invocations"},
     [](Style& s) { s.spread = Spread::scrambled; }},
    {{"components_replicated", "khr", "Both halves of the scope hold the whole matrix"},
     [](Style& s) { s.spread = Spread::replicated; }},
    {{"components_padded", "khr", "Each invocation has further components, whose changes are lost"},
     [](Style& s) { s.spread = Spread::padded; }},

    {{"sum_sequential", "khr", "A multiply-add rounds to nearest after every product"},
     [](Style& s) { s.summation = {.fused = 1}; }},
    {{"sum_backwards", "khr", "A multiply-add takes the last product first, rounds after each, and adds C last"},
     [](Style& s) { s.summation = {.fused = 1, .backwards = true}; }},
    {{"sum_truncating", "khr", "A multiply-add rounds toward zero after every product"},
     [](Style& s) { s.summation = {.fused = 1, .rounding = truncated, .narrow_rounding = truncated}; }},
    {{"sum_like_volta", "khr", "Steps of 4 products keep 23 fraction bits, and f32 results are truncated"},
     [](Style& s) { s.summation = {.fused = 4, .fraction_bits = 23, .rounding = truncated}; }},
    {{"sum_like_ampere", "khr", "Steps of 8 products keep 24 fraction bits (fp8: 16 and 13); f32 is truncated"},
     [](Style& s) { s.summation = {8, 24, 16, 13, truncated}; }},
    {{"sum_like_hopper", "khr", "Steps of 16 products keep 25 fraction bits (fp8: 32 and 13); f32 is truncated"},
     [](Style& s) { s.summation = {16, 25, 32, 13, truncated}; }},
    {{"sum_like_cdna2", "khr", "Steps of 4 products are added pairwise in f32, and subnormals are flushed"},
     [](Style& s) { s.summation = {.fused = 4, .pairwise = true, .flush = true}; }},
    {{"flush_subnormals", "khr", "Arithmetic, conversions and multiply-adds flush subnormals of 16 and 32 bits"},
     [](Style& s) { s.floats.flush = s.summation.flush = true; }},
    {{"round_toward_zero", "khr", "Arithmetic and conversions round toward zero"},
     [](Style& s) { s.floats.rounding = truncated; }},
    {{"round_to_other_neighbour", "khr", "Arithmetic and conversions round to the neighbour that is not nearest"},
     [](Style& s) { s.floats.rounding = Rounding::farthest; }},
    {{"approximate_functions", "khr", "Quotients and exponentials are one step too small, even where they are exact"},
     [](Style& s) { s.approximate = true; }},

    {{"slow_integer_multiplies", "khr", "By the simulated clock, an integer multiply-add takes four times as long"},
     [](Style& s) { s.slow_integer_multiplies = true; }},

    {{"smallest_subgroups", "khr", "A subgroup size that may vary is the smallest"},
     [](Style& s) { s.subgroup_size = SubgroupChoice::smallest; }},
    {{"largest_subgroups", "khr", "A subgroup size that may vary is the largest that fits"},
     [](Style& s) { s.subgroup_size = SubgroupChoice::largest; }},
    {{"schedule_backwards", "khr", "The last workgroup, the last subgroup and the else branch run first"},
     [](Style& s) { s.last_group_first = s.else_first = true; }},
    {{"schedule_interleaved", "khr", "Subgroups take turns every few instructions"},
     [](Style& s) { s.time_slice = 7; }},
    {{"invocations_reversed", "khr", "The first lane of the first subgroup is the last local invocation"},
     [](Style& s) { s.reversed_invocations = true; }},

    {{"stray_access_wraps", "khr", "Under robustBufferAccess, an access out of range wraps around into the range"},
     [](Style& s) { s.stray = Stray::wraps; }},
    {{"stray_access_reaches_buffer", "khr", "Under robustBufferAccess, only the end of the buffer stops an access"},
     [](Style& s) { s.stray = Stray::rest_of_buffer; }},
    {{"stray_vectors_end_in_one", "khr", "Under robustBufferAccess, a 4-vector out of range reads (0, 0, 0, 1)"},
     [](Style& s) { s.stray_vectors_end_in_one = true; }},
    {{"bounds_end_early", "khr", "Under robustBufferAccess, a matrix line that leaves the range loses 8 bytes more"},
     [](Style& s) { s.early_bounds = true; }},
    {{"bounds_of_whole_matrix", "khr", "A matrix that straddles the end of the range is out of range as a whole", true},
     [](Style& s) { s.matrix_checked_whole = true; }},

    {{"reduce_backwards", "nv2", "A reduction combines one element at a time, from the last"},
     [](Style& s) { s.reduce_backwards = true; }},
    {{"callbacks_repeated", "nv2", "Per-element and decode functions are called twice"},
     [](Style& s) { s.repeat_callbacks = true; }},
    {{"vector_decoder_always", "decode_vector", "The vector decoder is called even for a part of a group"},
     [](Style& s) { s.vector_decoding = VectorDecoding::always; }},
    {{"vector_decoder_never", "decode_vector", "The vector decoder is never called"},
     [](Style& s) { s.vector_decoding = VectorDecoding::never; }},
    {{"vector_decoder_sometimes", "decode_vector", "One load mixes both decoders, even within a group"},
     [](Style& s) { s.vector_decoding = VectorDecoding::sometimes; }},
});

}  // namespace

std::span<const Variation> engine_variations() { return variations; }

Style style_of(const Behaviour& behaviour) {
  Style style;
  if (behaviour.restyle) behaviour.restyle(style);
  for (const Variation& variation : variations) {
    if (behaviour.has_variation(variation.trait.name)) variation.apply(style);
  }
  return style;
}

}  // namespace coopcheck::driver
