#include "framework/shader/rewrite/rewrite.hpp"

#include "framework/shader/rewrite/passes.hpp"

namespace coopcheck {
namespace {

std::string macro_for(Rewrite rewrite) { return "REWRITE_" + std::string(name_of(rewrite)); }

}  // namespace

std::string_view name_of(Rewrite rewrite) {
  constexpr std::array<std::string_view, all_rewrites.size()> names{
      "null", "specialized", "undefined", "detours", "composite", "nested", "inlined", "ssa", "spirv1_3"};
  return names.at(static_cast<size_t>(rewrite));
}

void respell(Pipeline& pipeline, const Respelling& respelling) {
  for (const Rewrite rewrite : respelling.rewrites) {
    if (rewrite == Rewrite::spirv1_3) {
      pipeline.spirv_minor_version = 3;
    } else {
      pipeline.define(macro_for(rewrite), respelling.seed);
    }
  }
}

Spirv rewritten(Spirv module, const Pipeline& pipeline) {
  constexpr std::array passes{parsed::use_null_constants, parsed::use_specialization_constants, parsed::start_undefined,
                              parsed::add_detours,        parsed::use_composite_instructions,   parsed::add_nesting};
  for (size_t i = 0; i < passes.size(); ++i) {
    const auto seed = pipeline.defines.find(macro_for(all_rewrites.at(i)));
    if (seed == pipeline.defines.end()) continue;
    parsed::Builder builder(module);
    passes.at(i)(builder, static_cast<uint32_t>(std::stoul(seed->second)));
    module = std::move(builder).finish();
  }
  // Only passes that fold nothing: spirv-opt crashes on arithmetic with constant matrices.
  if (pipeline.defines.contains(macro_for(Rewrite::inlined)))
    module = after_passes(module, {"--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive"});
  if (!pipeline.defines.contains(macro_for(Rewrite::ssa))) return module;
  // An access chain keeps its variable, even if nothing uses the chain.
  return after_passes(module,
                      {"--eliminate-dead-code-aggressive", "--ssa-rewrite", "--eliminate-dead-code-aggressive"});
}

}  // namespace coopcheck
