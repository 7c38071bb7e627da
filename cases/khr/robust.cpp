#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"

namespace coopcheck::khr_robust {
namespace {

// Where the tested matrix lies, against the end of the descriptor's range.
enum class Reach : uint8_t { inside, straddling, outside, far_outside };

std::string_view name_of(Reach reach) {
  constexpr std::array<std::string_view, 4> names{"inside", "straddling", "outside", "far_outside"};
  return names[static_cast<size_t>(reach)];
}

struct Access {
  Transfer transfer;
  bool level2 = false;
  Reach reach{};

  [[nodiscard]] size_t stride() const { return transfer.least_stride(); }
  [[nodiscard]] size_t tile_bytes() const { return stride() * line_count(transfer.type, transfer.layout); }
  // The control of a load comes first. At level 1, an access within 16 bytes of one that is out of range may count as
  // out of range too, so there is a gap after it, and after a matrix that must count as inside.
  [[nodiscard]] size_t gap() const { return round_up(64, transfer.step()); }
  [[nodiscard]] size_t range() const {
    const size_t start = tile_bytes() + gap();
    if (reach == Reach::inside) return start + tile_bytes() + (level2 ? 0 : gap());
    // Where it can, the range ends in the middle of a line.
    return reach == Reach::straddling ? start + round_up((tile_bytes() + stride()) / 2, 8) : start;
  }
  // An unchecked access that far out would land in the next buffer.
  [[nodiscard]] size_t offset() const {
    return tile_bytes() + gap() + (reach == Reach::far_outside ? round_up(2 * guard_bytes, transfer.step()) : 0);
  }
  [[nodiscard]] Addresses addresses_in_range() const {
    return map_grid(addresses_of(transfer.type, {transfer.layout, offset(), stride()}),
                    [this](size_t address) { return address < range() ? address : nowhere; });
  }
  // Level 1 promises nothing of an access that leaves the range, but that it stays in the buffer's memory.
  [[nodiscard]] bool is_judged() const { return level2 || reach == Reach::inside; }
};

// The specification does not say whether a matrix is bounds-checked as a whole or element by element.
constexpr const char* dropped_in_range = "are in range, but were treated as out of range with the rest of their matrix";

// The driver may round the buffer's memory up, with bytes that nobody knows. So no value of such a load is wrong.
constexpr const char* load_survived =
    "only survival was checked, and that no memory changed: at level 1, a load that leaves the range may give any "
    "value "
    "from the buffer's memory";
constexpr const char* store_survived =
    "only survival was checked, and that no other buffer changed: at level 1, a store that leaves the range may land "
    "anywhere in the buffer's memory";

std::vector<Buffer> load_buffers(const Access& access, Random& random) {
  const MatrixType& type = access.transfer.type;
  const Matrix control = distinct_values(type, random);
  const Matrix tested = distinct_values(type, random);
  const Addresses addresses = access.addresses_in_range();
  Buffer data = input("in", control, addresses_of(type, {access.transfer.layout, 0, access.stride()}), access.range());
  put(data, tested, addresses);

  Expected loaded = exactly({type.component, tabulate(type.rows, type.columns, [&](uint32_t i, uint32_t j) {
                               return addresses(i, j) == nowhere ? 0 : tested.bits(i, j);
                             })});
  if (access.reach == Reach::straddling) {
    loaded.alternative = Grid<uint64_t>(type.rows, type.columns, 0);
    loaded.alternative_warning = dropped_in_range;
  }
  Buffer result = plain_output("out", type, {loaded});
  if (!access.is_judged()) {
    result.checks.clear();
    result.exempt = Exempt::range;
  }
  return buffers(std::move(data), plain_output("control", type, {exactly(control)}), std::move(result));
}

std::vector<Buffer> store_buffers(const Access& access, Random& random) {
  const MatrixType& type = access.transfer.type;
  const Matrix values = distinct_values(type, random);
  Buffer data = output("out", exactly(values), access.addresses_in_range(), access.range());
  if (!access.is_judged()) {
    data.checks.clear();
    data.exempt = Exempt::frame;
  } else if (access.reach == Reach::straddling) {
    Check& check = data.checks.front();
    check.expected.alternative_warning = dropped_in_range;
    check.expected.alternative = map_grid(check.addresses, [&](size_t address) {
      return address == nowhere ? 0 : read_bits(data.bytes, address, bytes_of(type.component));
    });
  }
  return buffers(std::move(data), plain_output("control", type, {exactly(values)}), plain_input("in", type, {values}));
}

Dispatch robust_dispatch(const Access& access, Random& random) {
  const uint32_t unit = bytes_of(access.transfer.type.component);
  const bool is_load = access.transfer.direction == Direction::load;
  Dispatch dispatch{.buffers = is_load ? load_buffers(access, random) : store_buffers(access, random),
                    .push_constants = words({access.offset() / unit, access.stride() / unit})};
  if (!access.is_judged()) {
    dispatch.inspect = [=](std::span<const Bytes>) {
      return Verdict{.message = is_load ? load_survived : store_survived};
    };
  }
  return dispatch;
}

constexpr FeatureSet robustness{Feature::cooperative_matrix, Feature::matrix_robust_buffer_access,
                                Feature::robust_buffer_access};

void add_accesses(const Capabilities& device, const Cases& cases, Direction direction,
                  const std::vector<MatrixType>& types) {
  for (const MatrixType& type : types) {
    for (const Layout layout : layouts) {
      for (const bool level2 : {false, true}) {
        Pipeline pipeline = matrix_pipeline(device, "khr/robust.comp", type)
                                .define(direction == Direction::load ? "LOAD" : "STORE")
                                .define("LAYOUT", static_cast<uint32_t>(layout))
                                .require(robustness);
        if (level2) pipeline.require({Feature::robust_buffer_access2});
        for (const Reach reach : {Reach::inside, Reach::straddling, Reach::outside, Reach::far_outside}) {
          const Access access{{direction, type, layout, Memory::buffer}, level2, reach};
          cases.add({{"type", type}, {"layout", layout}, {"level", level2 ? "level2" : "level1"}, {"reach", reach}},
                    pipeline, [=](Random& random) { return robust_dispatch(access, random); });
        }
      }
    }
  }
}

template <Direction direction>
void enumerate(const Capabilities& device, Cases& cases) {
  add_accesses(device, cases, direction, matrix_types(device));
}

void enumerate_by_pipeline(const Capabilities& device, Cases& cases) {
  for (const Direction direction : {Direction::load, Direction::store}) {
    const Cases directed = cases.with({{"direction", direction}}).requiring({Feature::pipeline_robustness});
    add_accesses(device, directed, direction, some_of(directed, std::string(name_of(direction)), matrix_types(device)));
  }
}

const Family by_pipeline{
    "khr.pipeline_robust",
    {.rule = "pipeline_robustness.buffers",
     .needs = {Feature::cooperative_matrix, Feature::matrix_robust_buffer_access, Feature::pipeline_robustness},
     .sample = 3,
     .quick_ignores = "type",
     .quick_only = "level=level2"},
    enumerate_by_pipeline};

const Family load{"khr.load_robust",
                  {.rule = "khr.robust.level1[level=level1] khr.robust.level2_load[level=level2]", .needs = robustness},
                  enumerate<Direction::load>};
const Family store{
    "khr.store_robust",
    {.rule = "khr.robust.level1[level=level1] khr.robust.level2_store[level=level2]", .needs = robustness},
    enumerate<Direction::store>};

}  // namespace
}  // namespace coopcheck::khr_robust
