#include "cases/support/family.hpp"
#include "cases/support/shapes.hpp"
#include "cases/support/workload.hpp"

namespace coopcheck::khr_unread {
namespace {

// The shader has only to be compiled and run, and says so in one word.
Dispatch dispatch_of(Random& /*random*/) {
  return {.buffers = buffers(word_output("started", {1}), uniform_buffer("index", {1}))};
}

// An accumulator of the same shape in another component type, or else `type` itself.
MatrixType other_than(const MatrixType& type, const TypeSupport& support) {
  MatrixType other = type;
  other.component = type.component == Component::f32 ? Component::f16 : Component::f32;
  return support.needs(other) ? other : type;
}

void enumerate(const Capabilities& device, Cases& cases) {
  const TypeSupport support(device, false);
  std::vector<Entry> entries = distinct_entries(device);
  // One multiply's result is the next one's addend.
  std::erase_if(entries, [](const Entry& entry) { return entry.c != entry.result; });
  std::ranges::sort(entries, {}, [](const Entry& x) { return std::pair(x.m * x.n * x.k, name_of(x)); });
  // These fail by crashing, and each crash costs a worker.
  Tier tier = Tier::quick;
  for (const Entry& entry : entries) {
    Pipeline pipeline = entry_pipeline(device, "khr/unread.comp", entry);
    cases.add({{"form", "components"}, {"entry", entry}}, pipeline, dispatch_of, tier);
    define_matrix(pipeline, "OTHER", other_than(entry.result_type(), support));
    cases.add({{"form", "inout_array"}, {"entry", entry}}, pipeline.define("INOUT_ARRAY"), dispatch_of, tier);
    tier = Tier::full;
  }
}

const Family family{"khr.unread", {.rule = "khr.composite.value"}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_unread
