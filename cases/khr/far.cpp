// Loads and stores gibibytes into a buffer, where 32-bit arithmetic goes wrong. An index is signed, and an offset that
// is computed from indices must stay below 4 GiB. Beyond that, the shader moves the buffer's address.
#include <bit>

#include "cases/support/family.hpp"
#include "cases/support/transfer.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_far {
namespace {

struct Distance {
  std::string_view name;
  uint32_t lead_mebibytes;
  uint64_t stepped_mebibytes;  // The part of it that is added to the address.
  size_t before;               // Bytes from there to the loaded matrix.
};

constexpr uint64_t mebibyte = 1U << 20U;
// The first lies across the border: a line after the start of its matrix.
constexpr std::array distances{
    Distance{"across_2gib", 2047, 0, mebibyte}, Distance{"beyond_2gib", 2049, 0, 0},
    Distance{"below_4gib", 4094, 0, 0},         Distance{"across_4gib", 4095, 2048, mebibyte},
    Distance{"beyond_4gib", 4097, 4096, 0},     Distance{"beyond_6gib", 6145, 4096, 0}};

Dispatch far_dispatch(const Transfer& transfer, const Distance& distance, Random& random) {
  const MatrixType& type = transfer.type;
  const size_t stride = transfer.least_stride() + transfer.step();
  const size_t loaded = distance.before == 0 ? transfer.step() : distance.before - stride;
  const size_t stored = loaded + (stride * line_count(type, transfer.layout));
  const Matrix there = distinct_values(type, random);
  const Matrix here = distinct_values(type, random);
  Buffer far = canvas("far", stored + (stride * line_count(type, transfer.layout)));
  put(far, there, addresses_of(type, {transfer.layout, loaded, stride}));
  expect(far, "far", exactly(here), addresses_of(type, {transfer.layout, stored, stride}));
  const uint64_t step = distance.stepped_mebibytes * mebibyte;
  const uint64_t rest = (distance.lead_mebibytes * mebibyte) - step;
  const size_t unit = transfer.pointee.bytes();
  Dispatch dispatch{
      .buffers = buffers(std::move(far), plain_input("in", type, {here}), plain_output("out", type, {exactly(there)})),
      .push_constants =
          words({0, 0, step & UINT32_MAX, step >> 32U, (rest + loaded) / unit, (rest + stored) / unit, stride / unit}),
      .lead_mebibytes = distance.lead_mebibytes};
  if (transfer.memory == Memory::address) dispatch.addresses = {{.offset = 0, .buffer = 0}};
  return dispatch;
}

const Cap room_cap{"*.far*",
                   "A buffer takes at most a quarter of the device's memory, and a matrix lies within 2 MiB.",
                   {},
                   "Others may be using the device, and only that part of the buffer is filled and judged."};

// How the shader gets there.
struct Reach {
  bool by_tensor = false;
  bool has_wide_indices = false;  // Then it needs no step.
};

bool has_room(const Capabilities& device, Memory memory, const Distance& distance, Reach reach) {
  const uint32_t end = distance.lead_mebibytes + 1 + (distance.before == 0 ? 0 : 1);
  // The other buffers and the guards share the allocation.
  if (end + 8 > device.buffer_mebibytes) return false;
  if (reach.has_wide_indices) return distance.stepped_mebibytes != 0;
  if (reach.by_tensor && distance.stepped_mebibytes != 0) return false;
  return memory == Memory::address ||
         (distance.stepped_mebibytes == 0 && end * mebibyte <= device.limits.max_storage_buffer_range);
}

void add_distances(const Capabilities& device, const Cases& cases, const Transfer& transfer, Reach reach) {
  Pipeline pipeline = matrix_pipeline(device, "khr/far.comp", transfer.type)
                          .define("LAYOUT", static_cast<uint32_t>(transfer.layout))
                          .define("POINTEE", glsl_scalar(transfer.pointee.scalar));
  if (transfer.memory == Memory::address)
    pipeline.define("ADDRESS_ALIGNMENT", 1U << static_cast<unsigned>(std::countr_zero(transfer.step())))
        .require({Feature::buffer_device_address});
  if (reach.by_tensor) pipeline.define("TENSOR").require({Feature::nv2_tensor_addressing});
  if (reach.has_wide_indices) pipeline.define("WIDE_INDICES");
  for (Distance distance : distances) {
    if (!has_room(device, transfer.memory, distance, reach)) continue;
    if (reach.has_wide_indices) distance.stepped_mebibytes = 0;
    cases.add({{"type", transfer.type}, {"distance", distance.name}}, pipeline,
              [=](Random& random) { return far_dispatch(transfer, distance, random); });
  }
}

void add_far(const Capabilities& device, const Cases& cases, Reach reach) {
  std::vector<MatrixType> types = matrix_types(device);
  // A tensor starts at a multiple of 16 bytes, and here its stride counts the array's elements.
  std::erase_if(types, [&](const MatrixType& type) {
    return reach.by_tensor && (bytes_of(type.component) == 1 || line_bytes(type, Layout::row_major) % 16 != 0 ||
                               !allows_nv2_modules(device));
  });
  for (const Memory memory : {Memory::buffer, Memory::address}) {
    for (const Layout layout : layouts) {
      if (reach.by_tensor && layout != Layout::row_major) continue;
      const Cases placed = cases.with({{"memory", memory}, {"layout", layout}});
      for (const MatrixType& type : some_of(placed, std::string(name_of(memory)).append(name_of(layout)), types)) {
        // An index is signed, so it counts neither 2 GiB of bytes nor 4 GiB of halves.
        const bool is_narrow = bytes_of(type.component) < (reach.has_wide_indices && !reach.by_tensor ? 4 : 2);
        add_distances(device, placed,
                      {Direction::load, type, layout, memory, {is_narrow ? Component::u32 : type.component}}, reach);
      }
    }
  }
  cases.lacks(reach.has_wide_indices ? "room for a buffer of over 4 GiB" : "room for a buffer of over 2 GiB");
}

void enumerate(const Capabilities& device, Cases& cases) { add_far(device, cases, {}); }
void enumerate_tensors(const Capabilities& device, Cases& cases) { add_far(device, cases, {.by_tensor = true}); }

void enumerate_wide(const Capabilities& device, Cases& cases) {
  add_far(device, cases.with({{"access", "plain"}}), {.has_wide_indices = true});
  add_far(device, cases.with({{"access", "tensor"}}), {.by_tensor = true, .has_wide_indices = true});
}

const Family tensors{"nv2.far",
                     {.rule = "nv2.tensor.beyond_2gib",
                      .needs = {Feature::cooperative_matrix, Feature::nv2_tensor_addressing},
                      .quick = Coverage::values,
                      .quick_only = "memory=address,distance=beyond_2gib",
                      .stalls = true},
                     enumerate_tensors};
const Family wide{"khr.far_indices",
                  {.rule = "indexing64.offsets",
                   .needs = {Feature::cooperative_matrix, Feature::shader_64bit_indexing},
                   .quick = Coverage::values,
                   .quick_ignores = "type",
                   .quick_only = "memory=buffer,layout=row,distance=beyond_4gib",
                   .stalls = true},
                  enumerate_wide};
const Family family{"khr.far",
                    {.rule = "khr.address.beyond_2gib[distance=*_2gib|below_4gib] "
                             "khr.address.beyond_4gib[distance=across_4gib|beyond_4gib|beyond_6gib]",
                     .sample = 2,
                     // Each case takes a driver a tenth of a second to allocate.
                     .quick = Coverage::values,
                     .quick_ignores = "type",
                     .quick_only = "layout=row,distance=beyond_2gib|beyond_4gib",
                     .stalls = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_far
