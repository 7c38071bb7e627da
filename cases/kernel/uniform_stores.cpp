// Each subgroup stores several products, at addresses that it takes from one uniform buffer.
#include "cases/kernel/operands.hpp"
#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/usual_entry.hpp"

namespace coopcheck::kernel_uniform_stores {
namespace {

constexpr uint32_t instances = 4;    // Subgroups in the dispatch.
constexpr uint32_t most_stores = 4;  // Of each.
constexpr uint32_t most_lines = 3;   // The longest stride, in rows of a matrix.

// In rows of a matrix.
struct Place {
  uint32_t offset = 0;
  uint32_t stride = 0;
};
using Places = Grid<Place>;  // By instance and store.

Places scattered(uint32_t count, uint32_t stores, uint32_t rows, Random& random) {
  const std::vector<uint32_t> slots = permutation(count * stores, random);
  return tabulate(count, stores, [&](uint32_t i, uint32_t j) {
    return Place{slots[(i * stores) + j] * most_lines * rows, 1 + static_cast<uint32_t>(random.below(most_lines))};
  });
}

// The uniform buffer holds all places, and each form reads what it needs of them.
struct StoreForm {
  std::string_view name;
  const char* offset;  // Of store j.
  const char* stride;
  Places (*draw)(uint32_t stores, uint32_t rows, Random& random);
};

constexpr std::array forms{
    StoreForm{"members", "(INSTANCE * pitch + offsets[j])", "strides[j]",
              [](uint32_t stores, uint32_t rows, Random& random) {
                const Places first = scattered(1, stores, rows, random);
                return tabulate(instances, stores, [&](uint32_t i, uint32_t j) {
                  return Place{(i * stores * most_lines * rows) + first(0, j).offset, first(0, j).stride};
                });
              }},
    StoreForm{
        "table", "table[INSTANCE][j].x", "table[INSTANCE][j].y",
        [](uint32_t stores, uint32_t rows, Random& random) { return scattered(instances, stores, rows, random); }},
    // Side by side in one wide matrix.
    StoreForm{"width", "(INSTANCE * R_ROWS * strides.x + j * R_STRIDE)", "strides.x",
              [](uint32_t stores, uint32_t rows, Random& random) {
                const uint32_t width = stores + random.below(3);
                return tabulate(instances, stores,
                                [&](uint32_t i, uint32_t j) { return Place{(i * rows * width) + j, width}; });
              }},
};

Buffer places_buffer(const Places& places, uint64_t line, uint32_t count) {
  std::vector<uint64_t> values(2 * size_t{most_stores});
  const auto at = [&](uint32_t i, uint32_t j) { return j < places.columns ? places(i, j) : Place{}; };
  for (uint32_t j = 0; j < most_stores; ++j) {
    values[j] = line * at(0, j).offset;
    values[most_stores + j] = line * at(0, j).stride;
  }
  for (uint32_t i = 0; i < instances; ++i) {
    for (uint32_t j = 0; j < most_stores; ++j) {
      values.insert(values.end(), {line * at(i, j).offset, line * at(i, j).stride, 0, 0});
    }
  }
  const uint32_t pitch = std::max(at(1, 0).offset, at(0, 0).offset) - at(0, 0).offset;
  values.insert(values.end(), {line * pitch, count});
  return uniform_buffer("places", values);
}

// Only the first `count` stores of each subgroup happen.
Dispatch dispatch_of(const Entry& entry, const StoreForm& form, uint32_t stores, uint32_t count, Random& random) {
  const MatrixType type = entry.result_type();
  const size_t line = plain_placement(type).stride;
  const ChainOperands operands(entry, std::max(instances, stores), 1, random);
  const Places places = form.draw(stores, type.rows, random);
  Dispatch dispatch{.buffers = operands.inputs()};
  Buffer result = canvas("r", line * instances * stores * most_lines * type.rows);
  for (uint32_t i = 0; i < instances; ++i) {
    for (uint32_t j = 0; j < count; ++j) {
      const Placement place{Layout::row_major, line * places(i, j).offset, line * places(i, j).stride};
      expect(result, numbered("r", (i * stores) + j), operands.sum(i, {{i, j}}), addresses_of(type, place));
    }
  }
  dispatch.buffers.push_back(std::move(result));
  dispatch.buffers.push_back(places_buffer(places, line / bytes_of(type.component), count));
  return dispatch;
}

void add_stores(const Capabilities& device, const Cases& cases, const StoreForm& form, const Entry& entry, bool guarded,
                uint32_t stores) {
  const uint32_t subgroups = max_subgroups(device) >= 2 ? 2 : 1;
  Pipeline pipeline = compute_pipeline(device, "kernel/uniform_stores.comp", subgroups);
  define_entry(pipeline, entry);
  pipeline.define("STORES", stores).define("OFFSET(j)", form.offset).define("STRIDE(j)", form.stride);
  if (guarded) pipeline.define("GUARDED");
  for (uint32_t count = guarded ? 1 : stores; count <= stores; ++count) {
    const auto prepare = [=](Random& random) {
      Dispatch dispatch = dispatch_of(entry, form, stores, count, random);
      dispatch.workgroups[0] = instances / subgroups;
      return dispatch;
    };
    cases.add({{"entry", entry}, {"stores", numbered("stores", count) + numbered("_of", stores)}}, pipeline, prepare);
  }
}

// Each store has a multiply, so a software device gets one fewer.
void add_form(const Capabilities& device, const Cases& cases, const StoreForm& form, const Entry& entry, bool guarded) {
  const uint32_t usual = device.identity.is_software() ? 3 : most_stores;
  for (const uint32_t stores : {2U, 3U, most_stores}) {
    if (sampled(cases, stores == usual)) add_stores(device, cases, form, entry, guarded, stores);
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = distinct_entries(device);
  std::erase_if(entries, [](const Entry& entry) { return entry.scope != Scope::subgroup; });
  for (const StoreForm& form : forms) {
    for (const bool guarded : {false, true}) {
      const bool is_quick = form.name == "width" ? !guarded : guarded && !device.identity.is_software();
      const Cases of_form = cases.with({{"form", form.name}, {"guard", guarded ? "guarded" : "unguarded"}},
                                       is_quick ? Tier::quick : Tier::full);
      const std::string salt = numbered(form.name, guarded ? 1 : 0);
      for (const auto& [entry, tier] :
           usual_and_others(of_form, salt, entries, device.identity.is_software() ? 1 : 4)) {
        add_form(device, of_form.with({}, tier), form, entry, guarded);
      }
    }
  }
}

const Family family{"kernel.uniform_stores",
                    {.rule = "khr.store.address khr.store.only_elements khr.program.uniform_operands", .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_uniform_stores
