#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

void change_result(Team team, const Instruction& i) {
  Dense matrix = gather(team, *i.type, i.a);
  tamper(i, matrix);
  scatter(team, *i.type, i.result, matrix);
}

void plant(const Fault& fault, Site& site) {
  Decoder& d = site.decoder;
  if (d.program.surveyed) return add_distinct(*d.program.surveyed, fault.trait.name);
  d.program.faulty = true;
  if (const auto* change = std::get_if<void (*)(Site&)>(&fault.change)) return (*change)(site);
  if (std::holds_alternative<void (*)(Dense&)>(fault.change) && site.source.type_id != 0 &&
      d.result_type().kind == Kind::matrix) {
    const Slot correct = d.slot(site.source.id);
    d.emit_together(
        d.result_type(),
        {.result = d.define(), .a = correct, .type = &d.result_type(), .together = change_result, .fault = &fault});
    return;
  }
  for (Instruction& instruction : site.code()) instruction.fault = &fault;
}

}  // namespace

const std::vector<const Fault*>& engine_faults() {
  static const std::vector<const Fault*> all = [] {
    std::vector<const Fault*> found;
    for (const auto table :
         {condition_faults(), addressing_faults(), environment_faults(), value_faults(), compiler_faults(),
          number_faults(), operation_faults(), tensor_faults(), kernel_faults(), idiom_faults()}) {
      for (const Fault& fault : table) found.push_back(&fault);
    }
    return found;
  }();
  return all;
}

std::vector<const Fault*> faults_of(const Behaviour& behaviour) {
  std::vector<const Fault*> chosen = engine_faults();
  std::erase_if(chosen, [&](const Fault* fault) { return !behaviour.has_fault(fault->trait.name); });
  return chosen;
}

void plant_faults(Decoder& decoder, uint32_t first) {
  Site site{decoder, *decoder.current, first};
  for (const Fault* fault : decoder.faults) {
    if (!std::holds_alternative<void (*)(Geometry&)>(fault->change) && fault->strikes(site)) plant(*fault, site);
  }
  if (decoder.request.behaviour.on_site) decoder.request.behaviour.on_site(site);
}

void plant_geometry_faults(Decoder& decoder, Program& program) {
  const Site site{decoder, decoder.module.definition(decoder.module.entry_function), 0};
  for (const Fault* fault : decoder.faults) {
    const auto* change = std::get_if<void (*)(Geometry&)>(&fault->change);
    if (change == nullptr || !fault->strikes(site)) continue;
    program.faulty = true;
    if (program.surveyed) {
      program.surveyed->push_back(fault->trait.name);
    } else {
      (*change)(program.geometry);
    }
  }
}

}  // namespace coopcheck::driver
