#include "cases/support/transfer.hpp"

#include <bit>
#include <numeric>

#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

constexpr const char* realigned_readings =
    "VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986 asks for an aligned pointer, which may mean the final address, "
    "as here; or it may also mean the offset within the descriptor's range, which here is not aligned";

constexpr size_t largest_buffer = size_t{16} << 20U;
const Cap buffer_cap{
    "khr.*_padded|khr.*_reinterpreted|khr.load_overlapped|nv2.flexible_load|"
    "nv2.flexible_store|nv2.workgroup_load|nv2.workgroup_store",
    "A placement is left out if it needs a buffer of over {} MiB, or more shared memory than "
    "its array has.",
    {largest_buffer >> 20U},
    "The host makes and judges every byte of a buffer."};

// Room for wide strides, while a shader that fills it stays quick.
size_t shared_bytes(const Capabilities& device, const Transfer& transfer) {
  const size_t wanted =
      line_count(transfer.type, transfer.layout) * (2 * transfer.least_stride() + (8 * transfer.step()));
  const size_t size = std::min<size_t>(wanted, shared_memory_for(device, transfer.type.scope));
  return size - (size % transfer.step());
}

size_t buffer_size(const Transfer& transfer, const NamedPlacement& placement) {
  const size_t last_line = placement.offset + ((line_count(transfer.type, transfer.layout) - 1) * placement.stride);
  return round_up(last_line + line_bytes(transfer.type, transfer.layout) + placement.slack, transfer.pointee.bytes());
}

Pipeline transfer_pipeline(const Capabilities& device, const Transfer& transfer) {
  const Pointee pointee = transfer.pointee;
  Pipeline pipeline = matrix_pipeline(device, "khr/transfer.comp", transfer.type);
  pipeline.define(transfer.direction == Direction::load ? "LOAD" : "STORE")
      .define("LAYOUT", static_cast<uint32_t>(transfer.layout))
      .define("POINTEE", glsl_vector(pointee.scalar, pointee.lanes))
      .require(scalar_features(pointee.scalar));
  if (transfer.memory == Memory::address) {
    pipeline.define("ADDRESS_ALIGNMENT", 1U << static_cast<unsigned>(std::countr_zero(transfer.step())))
        .require({Feature::buffer_device_address});
  }
  if (transfer.memory == Memory::shared) {
    pipeline.define("SHARED_ELEMENTS", static_cast<uint32_t>(shared_bytes(device, transfer) / pointee.bytes()));
  }
  return pipeline;
}

// Where lines overlap, the elements that share an address get one value.
Matrix read_back(const Buffer& buffer, Component type, const Addresses& addresses) {
  return {type, map_grid(addresses, [&](size_t address) { return read_bits(buffer.bytes, address, bytes_of(type)); })};
}

Dispatch transfer_dispatch(const Transfer& transfer, const NamedPlacement& placement, Random& random) {
  const MatrixType& type = transfer.type;
  const Matrix values = distinct_values(type, random);
  const Addresses addresses = addresses_of(type, {transfer.layout, placement.offset, placement.stride});
  const size_t size = buffer_size(transfer, placement);
  const size_t unit = transfer.pointee.bytes();
  Dispatch dispatch{.push_constants = words({0, 0, placement.offset / unit, placement.stride / unit, size / unit})};
  if (transfer.direction == Direction::load) {
    Buffer source = input("in", values, addresses, size);
    Buffer target = plain_output("out", type, {exactly(read_back(source, type.component, addresses))});
    dispatch.buffers = buffers(std::move(source), std::move(target));
  } else {
    dispatch.buffers = buffers(output("out", exactly(values), addresses, size), plain_input("in", type, {values}));
  }
  dispatch.buffers[0].descriptor_offset = placement.descriptor_offset;
  if (transfer.memory == Memory::address) dispatch.addresses = {{.offset = 0, .buffer = 0}};
  return dispatch;
}

void add_descriptor_placements(const Transfer& transfer, const Limits& limits,
                               std::vector<NamedPlacement>& placements) {
  const uint32_t least = limits.min_storage_buffer_offset_alignment;
  const size_t step = transfer.step();
  const auto aligned = static_cast<uint32_t>(std::lcm<size_t>(least, step));
  const size_t stride = transfer.least_stride() + step;
  placements.push_back({numbered("descriptor", aligned), 0, stride, 0, aligned});
  placements.push_back({numbered("descriptor", 3 * aligned) + "_offset", step, stride, 0, 3 * aligned});
  // Two misaligned offsets that make an aligned address.
  if (transfer.memory == Memory::buffer && least < step && least % transfer.pointee.bytes() == 0) {
    placements.push_back({numbered("descriptor", least) + "_realigned", step - least, stride, 0, least, Tier::quick,
                          realigned_readings});
  }
}

}  // namespace

std::string_view name_of(Direction direction) { return direction == Direction::load ? "load" : "store"; }

std::string_view name_of(Memory memory) {
  constexpr std::array<std::string_view, 3> names{"buffer", "address", "shared"};
  return names[static_cast<size_t>(memory)];
}

std::string name_of(Pointee pointee) {
  return std::string(name_of(pointee.scalar)) + (pointee.lanes == 1 ? "" : numbered("x", pointee.lanes));
}

size_t Transfer::step() const { return std::lcm(required_alignment(type, layout), pointee.bytes()); }

std::vector<NamedPlacement> padded_placements(const Transfer& transfer, const Limits& limits) {
  const size_t step = transfer.step();
  const size_t least = transfer.least_stride();
  const auto components = [&](size_t bytes) { return bytes / bytes_of(transfer.type.component); };
  const auto pad = [&](size_t stride) {
    return numbered("pad", components(stride - line_bytes(transfer.type, transfer.layout)));
  };
  std::vector<size_t> strides{least, least + step, least + (2 * step), least + (3 * step)};
  add_distinct(strides, 2 * least);
  std::vector<NamedPlacement> placements;
  placements.reserve(strides.size());
  for (const size_t stride : strides) placements.push_back({pad(stride), 0, stride});
  placements.push_back({pad(least + step) + "_slack", 0, least + step, 5 * step});
  placements.push_back({numbered("offset", components(step)), step, least});
  placements.push_back({numbered("offset", components(7 * step)) + "_" + pad(least + step), 7 * step, least + step});
  if (transfer.memory == Memory::shared) return placements;

  add_descriptor_placements(transfer, limits, placements);
  // Just beyond what 16 bits can count, in bytes and in elements.
  const size_t far = round_up(size_t{1} << 16U, step) + step;
  const size_t far_elements = round_up(transfer.pointee.bytes() << 16U, step) + step;
  const bool is_native = transfer.pointee == Pointee{transfer.type.component};
  placements.push_back({"far_offset", far_elements, least, 0, 0, is_native ? Tier::quick : Tier::full});
  if (far > least) placements.push_back({"far_stride", 0, far, 0, 0, is_native ? Tier::quick : Tier::full});
  if (is_native && far_elements > far) placements.push_back({"farther_stride", 0, far_elements, 0, 0, Tier::full});
  return placements;
}

std::vector<NamedPlacement> overlapped_placements(const Transfer& transfer) {
  const size_t step = transfer.step();
  std::vector<NamedPlacement> placements{{"stride0", 0, 0}, {"stride0_offset", 3 * step, 0}};
  const size_t line = line_bytes(transfer.type, transfer.layout);
  std::vector<size_t> strides{step};
  add_distinct(strides, std::max(transfer.least_stride() - step, step));
  for (const size_t stride : strides) {
    if (stride < line)
      placements.push_back({numbered("stride", stride / bytes_of(transfer.type.component)), 0, stride});
  }
  // With room for packed lines, a driver that raises the stride reads wrong values, and not whatever lies beyond.
  for (const NamedPlacement& tight : std::vector(placements)) {
    const size_t slack = (line_count(transfer.type, transfer.layout) - 1) * (transfer.least_stride() - tight.stride);
    if (tight.offset == 0) placements.push_back({tight.name + "_slack", 0, tight.stride, slack});
  }
  return placements;
}

void add_transfers(const Capabilities& device, const Cases& cases, const Transfer& transfer,
                   const std::vector<NamedPlacement>& placements) {
  const bool shared = transfer.memory == Memory::shared;
  const size_t room = shared ? shared_bytes(device, transfer) : largest_buffer;
  const Pipeline pipeline = transfer_pipeline(device, transfer);
  const auto add = [&](const NamedPlacement& placement) {
    if (buffer_size(transfer, placement) > room) return;
    cases.disputed(placement.disputed)
        .add(
            {{"placement", placement.name}}, pipeline,
            [=](Random& random) { return transfer_dispatch(transfer, placement, random); }, placement.tier);
  };
  std::ranges::for_each(placements, add);
  // A buffer always ends with its matrix; a shared array has a size of its own.
  if (const size_t size = buffer_size(transfer, placements.front()); shared && size < room) {
    const size_t offset = (room - size) / transfer.step() * transfer.step();
    add({numbered("end", room), placements.front().offset + offset, placements.front().stride});
  }
}

}  // namespace coopcheck
