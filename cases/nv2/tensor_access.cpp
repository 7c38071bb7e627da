#include "cases/nv2/tensor_access.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t max_rank = 5;

constexpr std::string_view tensor_families = "nv2.tensor_*|nv2.view_*|nv2.block_load|decode_vector.*";
constexpr size_t largest_tensor = size_t{4} << 20U;
const Cap tensor_size_cap{tensor_families,
                          "A matrix has at most {} elements, except in the plain form of rank 2, and a tensor at most "
                          "{} MiB.",
                          {most_elements_for_any_form, largest_tensor >> 20U},
                          "A driver may spell out a general form's addressing for every element, which has taken a "
                          "correct one a minute to compile. The host makes and judges every byte of a tensor."};

const Cap clamp_cap{tensor_families,
                    "No load of 64-bit elements has a constant clamp value.",
                    {},
                    "That value has 32 bits, and nothing says what the rest of a wider element becomes."};

// What the shader and the host both know of a pipeline.
struct Access {
  MatrixType type;
  TensorForm form;
  size_t shared_bytes = 0;

  // The bytes that one step of the tensor's index moves.
  [[nodiscard]] size_t step() const {
    return form.decoder == Decoder::none ? bytes_of(type.component) : 4 * form.block_words;
  }
  // A hashed element is from 1 to this, or up to twice that from a tell-tale vector decoder. Each is exact in the type.
  [[nodiscard]] uint32_t modulus() const {
    return is_float(type.component) ? std::min(1U << std::min(fraction_bits(type.component), 10), 1021U) : 61;
  }
};

std::string listed(const std::vector<uint32_t>& values) { return fmt::format("{}", fmt::join(values, ", ")); }

void define_decoder(Pipeline& pipeline, const Access& access) {
  const TensorForm& form = access.form;
  constexpr std::array macros{"", "HASH", "TELL_TALE", "UNPACK"};
  pipeline.define("DECODER")
      .define(macros.at(static_cast<size_t>(form.decoder)))
      .define("BLOCK_WORDS", form.block_words)
      .define("MODULUS", access.modulus())
      .define("WIDE_T", has_arithmetic(access.type.component) ? "M_T" : "float")
      .require({Feature::buffer_device_address});
  if (form.vector_lanes == 0) return;
  const bool is_long = form.vector_lanes > 4;
  pipeline.define("LANES", form.vector_lanes)
      .define("VECTOR_T", is_long ? fmt::format("vector<M_T, {}>", form.vector_lanes)
                                  : glsl_vector(access.type.component, form.vector_lanes))
      .require({Feature::decode_vector});
  if (is_long) pipeline.require({Feature::long_vector});
}

Pipeline access_pipeline(const Capabilities& device, const Access& access) {
  const TensorForm& form = access.form;
  Pipeline pipeline = matrix_pipeline(device, "nv2/tensor.comp", access.type)
                          .define(form.direction == Direction::load ? "LOAD" : "STORE")
                          .define("RANK", form.rank)
                          .define("CLAMP_MODE", static_cast<uint32_t>(form.mode))
                          .require({Feature::nv2_tensor_addressing});
  if (form.strides == Strides::given) pipeline.define("GIVEN_STRIDES");
  if (form.strides == Strides::aligned) pipeline.define("ALIGNED_STRIDES");
  if (form.memory == Memory::buffer) pipeline.define("BUFFER");
  if (form.memory == Memory::address) pipeline.define("ADDRESS").require({Feature::buffer_device_address});
  if (form.memory == Memory::shared) pipeline.define("SHARED_WORDS", static_cast<uint32_t>(access.shared_bytes / 4));
  if (!form.blocks.empty()) pipeline.define("BLOCKS", listed(form.blocks)).require({Feature::nv2_block_loads});
  if (form.view) {
    pipeline.define("VIEW_RANK", static_cast<uint32_t>(form.view->permutation.size()))
        .define("PERMUTATION", listed(form.view->permutation))
        .define("VIEW_EXTENTS", static_cast<uint32_t>(form.view->extents));
    if (form.view->clipped) pipeline.define("CLIPPED");
  }
  if (form.decoder != Decoder::none) define_decoder(pipeline, access);
  return pipeline;
}

// The block `Geometry` of shaders/nv2/tensor.comp.
Buffer geometry_buffer(const Geometry& geometry, uint32_t clamp_value, size_t base, size_t size) {
  const TensorView view = geometry.view.value_or(TensorView{});
  std::vector<uint64_t> values{view.clip_row, view.clip_rows, view.clip_column, view.clip_columns,
                               clamp_value,   base / 4,       size / 4,         0};
  for (size_t d = 0; d < max_rank; ++d) {
    const bool used = d < geometry.layout.axes.size();
    const TensorAxis axis = used ? geometry.layout.axes[d] : TensorAxis{};
    const int32_t first = used ? geometry.first_offsets[d] : 0;
    const bool has_extent = d < view.extents.size();
    values.insert(values.end(), {axis.block, axis.dimension, axis.stride, axis.span, static_cast<uint32_t>(first),
                                 static_cast<uint32_t>(axis.offset - first), has_extent ? view.extents[d] : 0,
                                 has_extent ? view.strides[d] : 0});
  }
  return uniform_buffer("geometry", values);
}

// The twin of `hashed` in shaders/nv2/decoders.glsl.
uint32_t hashed(const Access& access, std::span<const uint8_t> block, const TensorElement& element) {
  const size_t word = element.in_block[access.form.rank - 1] % access.form.block_words;
  auto hash = static_cast<uint32_t>(read_bits(block, 4 * word, 4));
  for (uint32_t d = 0; d < access.form.rank; ++d) hash = (((hash * 31) + element.block[d]) * 31) + element.in_block[d];
  return 1 + (((hash * 0x9e3779b1U) >> 12U) % access.modulus());
}

// One case's tensor: where each element of the matrix is, and the bytes that hold it.
struct Tensor {
  Grid<TensorElement> elements;
  Addresses addresses;
  size_t base = 0;
  size_t size = 0;
};

Buffer source_buffer(const Access& access, const Tensor& tensor, Random& random) {
  const Component component = access.type.component;
  if (access.form.decoder == Decoder::none) {
    return input("in", distinct_values(access.type, random), tensor.addresses, tensor.size);
  }
  // A decoder may be called for any block of the tensor, so all of them hold good values.
  const Component word = access.form.decoder == Decoder::unpack ? component : Component::u32;
  const auto count = static_cast<uint32_t>(tensor.size / bytes_of(word));
  return input("in", distinct_values(word, 1, count, random), packed_addresses(word, 1, count));
}

uint64_t loaded_bits(const Access& access, std::span<const uint8_t> block, const TensorElement& element,
                     bool by_vector) {
  const uint32_t size = bytes_of(access.type.component);
  if (access.form.decoder == Decoder::none) return read_bits(block, 0, size);
  if (access.form.decoder == Decoder::unpack)
    return read_bits(block, size_t{element.in_block[access.form.rank - 1]} * size, size);
  return encode(access.type.component, hashed(access, block, element) + (by_vector ? access.modulus() : 0));
}

// Reports whether the tell-tale values of the vector decoder came back.
Verdict vector_usage(const Check& check, const std::string& name, std::span<const uint8_t> bytes) {
  size_t by_vector = 0;
  const Matrix& by_scalar = check.expected.ideal;
  for (size_t i = 0; i < check.addresses.values.size(); ++i) {
    by_vector +=
        read_bits(bytes, check.addresses.values[i], bytes_of(by_scalar.type)) != by_scalar.bits.values[i] ? 1 : 0;
  }
  const char* const usage =
      by_vector == 0 ? "never" : (by_vector == check.addresses.values.size() ? "always" : "sometimes");
  return {.measurements = {{"vector_decoder/" + name, usage}}};
}

Dispatch load_dispatch(const Access& access, const Tensor& tensor, uint64_t clamp_bits, Random& random) {
  const MatrixType& type = access.type;
  const Matrix before = distinct_values(type, random);
  Buffer source = source_buffer(access, tensor, random);
  const auto loaded = [&](bool by_vector) {
    return tabulate(type.rows, type.columns, [&](uint32_t row, uint32_t column) {
      const TensorElement& element = tensor.elements(row, column);
      if (element.fate == Fate::clipped) return before.bits(row, column);
      if (element.fate == Fate::outside) return clamp_bits;
      return loaded_bits(access, std::span(source.bytes).subspan(tensor.addresses(row, column)), element, by_vector);
    });
  };
  Expected expected = exactly({type.component, loaded(false)});
  if (access.form.decoder == Decoder::tell_tale) expected.alternative = loaded(true);
  return {.buffers = buffers(std::move(source), plain_input("before", type, {before}),
                             plain_output("out", type, {std::move(expected)}))};
}

// Every element may be dropped, so a plain store is the control.
Dispatch store_dispatch(const Access& access, const Tensor& tensor, Random& random) {
  const Matrix values = distinct_values(access.type, random);
  return {.buffers = buffers(output("out", exactly(values), tensor.addresses, tensor.size),
                             plain_input("in", access.type, {values}),
                             plain_output("control", access.type, {exactly(values)}))};
}

Dispatch access_dispatch(const Access& access, Overhang overhang, Random& random) {
  const bool is_load = access.form.direction == Direction::load;
  const size_t room = access.form.memory == Memory::shared ? access.shared_bytes : largest_tensor;
  Tensor tensor{.base = 16 * size_t{random.below(4)}};
  Geometry geometry;
  for (int tries = 0; tensor.size == 0 || tensor.size > room; ++tries) {
    if (tries == 1000) throw SuiteError("no tensor of this form fits in its memory");
    geometry = random_geometry(access.type, access.form, overhang, random);
    tensor.size = round_up(tensor.base + (index_count(geometry.layout) * access.step()), 4);
  }
  tensor.elements = locate_elements(geometry.layout, geometry.view, access.type.rows, access.type.columns, is_load);
  tensor.addresses = map_grid(tensor.elements, [&](const TensorElement& element) {
    return element.fate == Fate::addressed ? tensor.base + (element.index * access.step()) : nowhere;
  });

  // Only the low bits of the clamp value count.
  const uint64_t clamp_bits = distinct_values(access.type.component, 1, 1, random).bits(0, 0);
  const auto clamp_value = static_cast<uint32_t>(clamp_bits | (random.bits() & ~bit_mask(access.type.component)));
  Dispatch dispatch =
      is_load ? load_dispatch(access, tensor, clamp_bits, random) : store_dispatch(access, tensor, random);
  dispatch.buffers.push_back(geometry_buffer(geometry, clamp_value, tensor.base, tensor.size));
  if (access.form.memory == Memory::address) dispatch.addresses = {{.offset = 0, .buffer = 0}};
  if (access.form.decoder == Decoder::tell_tale && overhang == Overhang::inside) {
    dispatch.inspect = [check = dispatch.buffers[2].checks[0],
                        name = fmt::format("{}/v{}/{}", name_of(access.type), access.form.vector_lanes,
                                           name_of_view(access.form.view))](std::span<const Bytes> results) {
      return vector_usage(check, name, results[2]);
    };
  }
  return dispatch;
}

}  // namespace

void add_tensor_access(const Capabilities& device, const Cases& cases, const SizedType& type, const NamedForm& named) {
  const TensorForm& form = named.form;
  if (bytes_of(type.shape.component) == 8 && form.mode == ClampMode::constant && form.direction == Direction::load)
    return;
  const Access access{type.shape, form, (4 * size_t{type.shape.bytes()}) + 4096};
  if (form.memory == Memory::shared && access.shared_bytes > shared_memory_for(device, type.shape.scope)) return;

  // A driver spells out the addressing of each axis for each component.
  const size_t axes = form.rank + (form.view ? form.view->permutation.size() : 0);
  const Cases of_form = type.within(cases).with(named.params).weighing(static_cast<double>(6 + (2 * axes)));
  if (!of_form.wanted()) return;
  const Pipeline pipeline = access_pipeline(device, access);
  const auto add = [&](std::string_view name, Overhang overhang, Tier tier = Tier::quick) {
    of_form.add(
        {{"geometry", name}}, pipeline, [=](Random& random) { return access_dispatch(access, overhang, random); },
        tier);
  };
  for (const Overhang overhang :
       {Overhang::inside, Overhang::before, Overhang::beyond, Overhang::around, Overhang::outside}) {
    if (overhang == Overhang::inside || form.mode != ClampMode::undefined) add(name_of(overhang), overhang);
  }
  if (has_ragged_blocks(form)) add(name_of(Overhang::ragged), Overhang::ragged);
  for (uint32_t i = 0; i < 8; ++i) add(numbered("random", i), Overhang::random, i < 4 ? Tier::quick : Tier::full);
}

void add_tensor_accesses(const Capabilities& device, const Cases& cases, std::vector<SizedType> types,
                         const std::vector<NamedForm>& forms, uint32_t type_period) {
  std::erase_if(types, [&](const SizedType& type) {
    return type.shape.elements() > most_elements_for_any_form || !type.within(cases).wanted();
  });
  for (SizedType& type : types) {
    if (type.granules > 1 && type.shape.elements() > most_elements_for_any_form / 4) type.tier = Tier::full;
  }
  std::set<std::pair<size_t, size_t>> pairs;
  std::vector<size_t> cheap;
  std::vector<size_t> all_forms(forms.size());
  std::iota(all_forms.begin(), all_forms.end(), 0);
  for (size_t type = 0; type < types.size(); ++type) {
    if (types[type].tier == Tier::quick) cheap.push_back(type);
    if (!one_in(cases, types[type].params, "period", type_period)) continue;
    for (const size_t form : one_of(cases, types[type].params, "form", all_forms)) pairs.emplace(type, form);
  }
  for (const size_t form : all_forms) {
    for (const char* salt : {"first", "second"}) {
      for (const size_t type : one_of(cases, forms[form].params, salt, cheap)) pairs.emplace(type, form);
    }
  }
  for (const auto& [type, form] : pairs) add_tensor_access(device, cases, types[type], forms[form]);
}

std::string name_of_view(const std::optional<ViewForm>& view) {
  return view ? fmt::format("p{}", fmt::join(view->permutation, "")) : "no_view";
}

std::string name_of_blocks(const std::vector<uint32_t>& blocks) {
  return fmt::format("block{}", fmt::join(blocks, "x"));
}

}  // namespace coopcheck
