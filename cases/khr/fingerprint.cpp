#include "reference/fingerprint.hpp"

#include "cases/support/family.hpp"

namespace coopcheck::khr_fingerprint {
namespace {

// The elements on a tile's diagonal share no input, so each takes one probe. Tile 0 is the control.
struct ProbePlace {
  uint32_t tile = 0;
  uint32_t element = 0;
};

ProbePlace place_of(const Entry& entry, size_t probe) {
  const uint32_t diagonal = std::min(entry.m, entry.n);
  return {static_cast<uint32_t>(1 + (probe / diagonal)), static_cast<uint32_t>(probe % diagonal)};
}

Verdict measure(const Entry& entry, const std::vector<Probe>& probes, const Bytes& out) {
  const uint32_t size = bytes_of(entry.result);
  std::map<Probe, double> results;
  for (size_t i = 0; i < probes.size(); ++i) {
    const ProbePlace place = place_of(entry, i);
    const Placement tile = plain_placement(entry.result_type(), place.tile);
    results[probes[i]] =
        decode(entry.result, read_bits(out, tile.offset + (place.element * (tile.stride + size)), size));
  }
  Verdict verdict;
  for (const auto& [aspect, value] : fingerprint(entry, results)) {
    verdict.measurements["fingerprint/" + name_of(entry) + "/" + aspect] = value;
  }
  return verdict;
}

std::vector<Matrix> control_and_zeros(const Matrix& control, uint32_t tiles) {
  std::vector<Matrix> all(tiles, {control.type, Grid<uint64_t>(control.rows(), control.columns())});
  all[0] = control;
  return all;
}

Dispatch probe_dispatch(const Entry& entry, Random& random) {
  const std::vector<Probe> probes = fingerprint_probes(entry);
  const uint32_t tiles = place_of(entry, probes.size() - 1).tile + 1;
  const Multiply control = structure_multiply(entry, random);
  std::vector<Matrix> a = control_and_zeros(control.a, tiles);
  std::vector<Matrix> b = control_and_zeros(control.b, tiles);
  std::vector<Matrix> c = control_and_zeros(control.c, tiles);
  for (size_t i = 0; i < probes.size(); ++i) {
    const auto [tile, place] = place_of(entry, i);
    for (uint32_t k = 0; k < entry.k; ++k) {
      a[tile].bits(place, k) = probes[i].a[k];
      b[tile].bits(k, place) = probes[i].b[k];
    }
    c[tile].bits(place, place) = probes[i].c;
  }
  const MatrixType type = entry.result_type();
  Buffer out =
      output("control", control.result, addresses_of(type, plain_placement(type)), plain_placement(type, tiles).offset);
  out.exempt = Exempt::range;
  return {.buffers = buffers(plain_input("a", entry.a_type(), a), plain_input("b", entry.b_type(), b),
                             plain_input("c", entry.c_type(), c), std::move(out)),
          .workgroups = {tiles, 1, 1},
          .inspect = [=](std::span<const Bytes> results) { return measure(entry, probes, results[3]); }};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (!is_float(entry.result)) continue;
    cases.add({{"entry", entry}}, entry_pipeline(device, "khr/fingerprint.comp", entry),
              [=](Random& random) { return probe_dispatch(entry, random); });
  }
}

const Family family{
    "khr.fingerprint", {.rule = "khr.mul_add.product khr.mul_add.float_bounds", .role = Role::multiply}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_fingerprint
