// R = A·B, staged in every kind of word and on every schedule.
#include "cases/kernel/tiling.hpp"

namespace coopcheck::kernel_word_staging {
namespace {

constexpr std::array staged_words{
    Word{"scalar", 1},
    Word{"vec2", 2},
    Word{"vec4", 4},
    Word{"uint", 0, 4},
    uvec2_word,
    uvec4_word,
    Word{"vec4_of_scalars", 4, 0, Word::Source::components},
    Word{"vec4_of_f32", 4, 0, Word::Source::f32},
    Word{"uint_of_f32", 0, 4, Word::Source::f32},
};

constexpr std::array schedules{Schedule{}, prefetch_schedule, Schedule{"double_buffer", false, true},
                               Schedule{"pipelined", true, true}};

struct QuickForm {
  std::string_view word;
  std::string_view schedule;
  bool specialized = false;
  bool on_software = false;
  Component operand = Component::f16;
};

// The pairs that inference engines ship.
constexpr std::array quick_forms{
    QuickForm{"uvec2", "prefetch", false, true},
    QuickForm{"uvec2", "prefetch", true},
    QuickForm{"vec2", "in_turn", true},
    QuickForm{"uvec4", "pipelined"},
    QuickForm{"uint", "double_buffer", false, true, Component::s8},
    QuickForm{"vec4_of_scalars", "in_turn"},
    QuickForm{"uint_of_f32", "prefetch"},
};

void add_form(const Capabilities& device, const Cases& cases, const Tiling& wanted) {
  const auto* const quick = std::ranges::find_if(quick_forms, [&](const QuickForm& form) {
    return form.word == wanted.word.name && form.schedule == wanted.schedule.name &&
           form.specialized == wanted.specialized;
  });
  const bool is_listed = quick != quick_forms.end();
  const Params form{{"word", wanted.word.name}, {"schedule", wanted.schedule.name}};
  // Each other pair is either fixed or specialized.
  const std::vector<uint8_t> drawn = one_of(cases, form, "specialized", std::array<uint8_t, 2>{0, 1});
  if (!is_listed && std::ranges::count(drawn, wanted.specialized ? 1 : 0) == 0) return;

  const Tier tier = is_listed && (quick->on_software || !device.identity.is_software()) ? Tier::quick : Tier::full;
  const Cases of_form = cases.with(form).with({{"constants", wanted.specialized ? "spec" : "fixed"}}, tier);
  const size_t others = is_listed || !device.identity.is_software() ? 1 : 0;
  for (const TiledCases& each : tiled_cases(device, of_form, wanted, distinct_entries(device), others,
                                            is_listed ? quick->operand : Component::f16)) {
    const Tiling& tiling = each.tiling;
    const Pipeline pipeline = tiling.pipeline(device, "kernel/tiled.comp");
    for (const SweepPoint& at : ragged_sweep(tiling)) {
      const auto prepare = [=](Random& random) {
        return tiled_dispatch(tiling, at.sizes, draw_product(tiling.entry(), at.sizes, random));
      };
      each.cases.add({{"problem", at.sizes}}, pipeline, prepare, at.tier);
    }
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Word& word : staged_words) {
    for (const Schedule& schedule : schedules) {
      for (const bool specialized : {false, true}) add_form(device, cases, {word, schedule, specialized});
    }
  }
}

const Family family{"kernel.staging",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.shared khr.memory.pointee "
                             "khr.memory.barrier khr.specialization.arrays",
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_word_staging
