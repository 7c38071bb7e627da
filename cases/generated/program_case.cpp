#include "cases/generated/program_case.hpp"

#include <fmt/format.h>

#include "cases/generated/contents.hpp"
#include "cases/generated/evaluate.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::generator {
namespace {

Buffer random_input(const Program& program, Random& random) {
  Buffer buffer{.name = "in", .bytes = Bytes(input_offset(program, program.types.size()))};
  for (size_t index = 0; index < program.types.size(); ++index) {
    const MatrixType& type = program.types[index].matrix;
    const uint32_t size = bytes_of(type.component);
    const auto peak = static_cast<int64_t>(input_peak(type));
    const size_t start = input_offset(program, index);
    for (size_t offset = start; offset < start + room_for(type); offset += size) {
      // Never zero, so that every term counts.
      const auto magnitude = static_cast<double>(random.between(1, peak));
      const double value = lowest(type.component) < 0 ? random.either_sign(magnitude) : magnitude;
      write_bits(buffer.bytes, offset, size, encode(type.component, value));
    }
  }
  return buffer;
}

std::vector<uint64_t> values_from(const Listing& listing, Source source) {
  const auto found = listing.values.find(source);
  if (found == listing.values.end()) return {0};
  return {found->second.begin(), found->second.end()};
}

// What gathers and scatters lines.
Buffer line_table(const Program& program) {
  std::vector<uint64_t> lines;
  for (const Type& type : program.types) {
    while (lines.size() < std::max(type.matrix.rows, type.matrix.columns)) {
      lines.push_back(indexed_line(static_cast<uint32_t>(lines.size())));
    }
  }
  return uniform_buffer("table", lines);
}

std::map<std::string, std::string> macros_of(const Capabilities& device, const Program& program) {
  // If the size is specialized, this is its default.
  const uint32_t subgroup_size = program.specializes_workgroup ? 1 : device.limits.subgroup_size;
  const uint32_t invocations = program.entries.front().invocations;
  const bool is_subgroup = program.scope() == Scope::subgroup;
  std::map<std::string, std::string> macros{
      {"WORKGROUP_SIZE", std::to_string(is_subgroup ? program.subgroups * subgroup_size : invocations)},
      {"SCOPE_SIZE", std::to_string(is_subgroup ? device.limits.subgroup_size : invocations)}};
  for (const uint32_t index : contents_of(program).types) {
    constexpr std::array<std::string_view, 3> uses{"A", "B", "Accumulator"};
    const MatrixType& type = program.types[index].matrix;
    macros[name_of(type)] = fmt::format("coopmat<{}, gl_Scope{}, {}, {}, gl_MatrixUse{}>", glsl_scalar(type.component),
                                        is_subgroup ? "Subgroup" : "Workgroup", type.rows, type.columns,
                                        uses.at(static_cast<size_t>(type.use)));
  }
  return macros;
}

}  // namespace

Pipeline pipeline_of(const Capabilities& device, const Program& program, const Listing& listing) {
  const Contents found = contents_of(program);
  Pipeline pipeline = compute_pipeline(device, "khr/generated.comp", program.subgroups);
  pipeline.defines = macros_of(device, program);
  pipeline.define("PROGRAM", listing.text).require(found.features);
  for (const uint32_t type : found.types) {
    const MatrixType& matrix = program.types[type].matrix;
    pipeline.require(matrix_features(matrix.component)).matrices.insert(matrix);
  }
  if (listing.values.contains(Source::specialization)) {
    uint32_t id = 0;
    for (const uint32_t value : listing.values.at(Source::specialization)) pipeline.specialize(id++, value);
  }
  for (const auto& [id, value] : listing.constants) pipeline.specialize(id, value);
  if (program.specializes_workgroup)
    pipeline.specialize(workgroup_size_id, program.subgroups * device.limits.subgroup_size);
  respell(pipeline, program.respelling);
  if (pipeline.spirv_minor_version < 6) pipeline.define("OLD_SPIRV");
  return pipeline;
}

Dispatch dispatch_of(const Program& program, Random& random) {
  Buffer in = random_input(program, random);
  Buffer out = canvas("out", first_output_offset);
  expect(out, "started", exactly({Component::u32, {1, 1, 1}}), {1, 1, 0});
  for (const Stored& stored : evaluate(program, &in.bytes).stores) {
    const MatrixType& type = stored.value.type;
    const std::string label = fmt::format("subgroup{}_out{}", stored.subgroup, stored.place.offset);
    expect(out, label, expectation(corner_of(stored.value, stored.window.rows, stored.window.columns)),
           addresses_in(type, stored.place, stored.window));
  }
  // Every array that the shader sees in this buffer ends with a whole element.
  out.bytes.resize(round_up(out.bytes.size(), 16), out.bytes.back());
  const Listing listing = print(program);
  Dispatch dispatch{.buffers = buffers(std::move(in), std::move(out),
                                       uniform_buffer("storage", values_from(listing, Source::storage_buffer)),
                                       uniform_buffer("uniform", values_from(listing, Source::uniform_buffer))),
                    .push_constants = words(values_from(listing, Source::push_constant))};
  if (!program.tiles.empty()) dispatch.buffers.push_back(line_table(program));
  return dispatch;
}

}  // namespace coopcheck::generator
