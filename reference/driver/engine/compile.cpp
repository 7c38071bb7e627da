#include "reference/driver/engine/admission.hpp"
#include "reference/driver/engine/decoder.hpp"
#include "reference/driver/engine/fault.hpp"

namespace coopcheck::driver {
namespace {

// Runs a phase of decoding, and names the instruction in what it diagnoses.
template <class Phase>
void with_decoder(const Module& module, const Request& request, Program& program, Phase phase) {
  Decoder decoder(module, request, program);
  decoder.faults = request.behaviour.survey ? engine_faults() : faults_of(request.behaviour);
  const auto locate = [&] {
    const Source* const at = decoder.current;
    return at != nullptr ? describe(at->op, at->id, at->word) + ": " : "";
  };
  const Leniency leniency(request.behaviour, locate);
  try {
    decode_declarations(decoder);
    phase(decoder);
  } catch (Violation& violation) {
    violation.message.insert(0, locate());
    violation.word = decoder.current != nullptr ? decoder.current->word : 0;
    throw;
  }
}

std::shared_ptr<const Program> decode_module(const Module& module, const Request& request) {
  {
    const Leniency leniency(request.behaviour, [] { return ""; });
    check_capabilities(module, request);
  }
  const uint32_t required = request.options.required_subgroup_size;
  const uint32_t subgroup_size = required != 0 ? required : request.profile.limits.subgroup_size;
  if (!std::has_single_bit(subgroup_size) || subgroup_size > most_lanes) {
    violate(rule::not_implemented, "subgroups of {} invocations", subgroup_size);
  }

  // Matrix types depend on the workgroup, whose size may be a constant that follows them. So the declarations are read
  // once just to learn it.
  Program draft{.style = style_of(request.behaviour), .geometry = {.subgroup_size = subgroup_size}};
  auto program = std::make_shared<Program>(Program{.style = draft.style, .behaviour = request.behaviour});
  if (request.behaviour.survey) program->surveyed.emplace();
  with_decoder(module, request, draft, [&](Decoder& decoder) {
    program->geometry = choose_geometry(decoder);
    plant_geometry_faults(decoder, *program);
  });

  program->robust_matrices = request.enabled.has(Feature::matrix_robust_buffer_access);
  with_decoder(module, request, *program, [&](Decoder& decoder) {
    check_declarations(decoder);
    decode_functions(decoder);
  });
  return program;
}

}  // namespace

std::shared_ptr<const Program> compile(const Capabilities& profile, FeatureSet enabled, const Behaviour& behaviour,
                                       std::span<const uint32_t> spirv, std::string_view entry_point,
                                       const Specialization& specialization, const StageOptions& options) {
  try {
    return decode_module(Module(spirv, entry_point), {profile, enabled, behaviour, specialization, options});
  } catch (const Violation& violation) {
    throw Diagnosis(violation.rule, violation.message, violation.word);
  } catch (const std::out_of_range&) {
    throw Diagnosis(std::string(rule::invalid_module), "an operand refers to something that does not exist");
  }
}

}  // namespace coopcheck::driver
