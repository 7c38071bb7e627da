// SPV_QCOM_cooperative_matrix_conversion. Within a packed word, the lowest index has the lowest bits.
#include <algorithm>

#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"

namespace coopcheck::driver {
namespace {

constexpr uint32_t operand_line_bytes = 32;

// Each invocation has one line: a column of a B matrix, and else a row.
struct Lines {
  explicit Lines(const MatrixType& type)
      : are_columns(type.use == Use::b),
        count(are_columns ? type.columns : type.rows),
        length(are_columns ? type.rows : type.columns) {}

  [[nodiscard]] size_t element(uint32_t line, uint32_t k) const {
    return are_columns ? k * count + line : line * length + k;
  }

  bool are_columns;
  uint32_t count;
  uint32_t length;
};

void construct(Team team, const Instruction& i) {
  const Subgroup& s = team[0];
  const Lines lines(i.type->matrix);
  Dense matrix(i.type->matrix);
  for (uint32_t k = 0; k < lines.length; ++k) {
    for (uint32_t line = 0; line < lines.count; ++line) {
      matrix.set(lines.element(line, k), s.at(i.a + k)[line], s.is_undefined(i.a + k, line), s.doubt(i.a + k, line));
    }
  }
  scatter(team, *i.type, i.result, matrix);
}

void extract(Team team, const Instruction& i) {
  const Subgroup& s = team[0];
  const Lines lines(i.type->matrix);
  Dense matrix = gather(team, *i.type, i.a);
  tamper(i, matrix);
  for (uint32_t k = 0; k < lines.length; ++k) {
    s.mark(i.result + k, all_lanes);
    for (uint32_t line = 0; line < lines.count; ++line) {
      matrix.give(lines.element(line, k), s, i.result + k, line);
    }
  }
}

bool is_word_or_half(Component type) {
  return type == Component::f32 || type == Component::f16 || type == Component::s32 || type == Component::u32;
}

// Returns the type of a line that is not packed.
Type check_lines(const Decoder& d, const MatrixType& matrix, const Type& array) {
  const Lines lines(matrix);
  const Component component = matrix.component;
  const uint32_t line_bytes = lines.length * bytes_of(component);
  const uint32_t lanes = d.program.geometry.subgroup_size;
  const bool is_operand_type = component == Component::f32 || component == Component::f16 ||
                               component == Component::s8 || component == Component::u8;
  const bool matrix_fits = matrix.use == Use::accumulator ? is_word_or_half(component) && lines.length <= lanes
                                                          : is_operand_type && line_bytes == operand_line_bytes;
  if (!matrix_fits || matrix.scope != Scope::subgroup || lines.count > lanes) {
    violate(rule::array_conversion, "a subgroup of {} cannot convert {}", lanes, name_of(matrix));
  }
  if ((array.component != component && array.component != Component::u32) ||
      array.slots * array.bits != 8 * line_bytes) {
    violate(rule::array_conversion, "an array of {} {} is no line of {}", array.slots, name_of(array.component),
            name_of(matrix));
  }
  return {.kind = Kind::array, .component = component, .bits = bits_of(component), .slots = lines.length};
}

void decode_from_array(Decoder& d, const Source& source) {
  const Type& matrix = d.result_type();
  const Type line = check_lines(d, matrix.matrix, d.type_of(source[0]));
  const Slot unpacked = d.allocate(line.slots);
  emit_repack(d, unpacked, line, d.slot(source[0]), d.type_of(source[0]));
  d.emit_together(matrix, {.result = d.define(), .a = unpacked, .type = &matrix, .together = construct});
}

void decode_extract(Decoder& d, const Source& source) {
  const Type& matrix = d.type_of(source[0]);
  const Type line = check_lines(d, matrix.matrix, d.result_type());
  const Slot unpacked = d.allocate(line.slots);
  d.emit_together(matrix, {.result = unpacked, .a = d.slot(source[0]), .type = &matrix, .together = extract});
  emit_repack(d, d.define(), d.result_type(), unpacked, line);
}

void check_elements(const Type& from, const Type& to) {
  for (const Type* array : {&from, &to}) {
    if (!is_word_or_half(array->component))
      violate(rule::array_conversion, "it cannot take arrays of {}", name_of(array->component));
  }
}

// b is the start, and `literal` the length of a.
void run_sub_array(Subgroup& s, const Instruction& i) {
  s.require_defined(i.b, "the start");
  s.require_exact(i.b);
  s.each_slowly([&](uint32_t lane) {
    const auto start = static_cast<uint32_t>(s.at(i.b)[lane]);
    if (Cell{start} + i.count > i.literal) {
      violate(rule::out_of_bounds, "{} elements from {} leave an array of {}", i.count, static_cast<int32_t>(start),
              i.literal);
    }
    if (start % i.count != 0) {
      violate("VUID-RuntimeSpirv-OpExtractSubArrayQCOM-12354", "its start, {}, is no multiple of {}", start, i.count);
    }
    for (uint32_t k = 0; k < i.count; ++k) s.move(i.result + k, lane, i.a + start + k, lane);
  });
}

void decode_sub_array(Decoder& d, const Source& source) {
  const Type& from = d.type_of(source[0]);
  const Type& to = d.result_type();
  check_elements(from, to);
  const std::vector<Entry>& entries = d.request.profile.entries;
  if (std::ranges::count(entries, from.length, &Entry::n) == 0) {
    violate("VUID-RuntimeSpirv-NSize-12352", "its source has {} elements, which is no entry's N", from.length);
  }
  if (std::ranges::count(entries, to.length, &Entry::k) == 0) {
    violate("VUID-RuntimeSpirv-KSize-12353", "its result has {} elements, which is no entry's K", to.length);
  }
  d.emit({.run = run_sub_array,
          .result = d.define(),
          .a = d.slot(source[0]),
          .b = d.slot(source[1]),
          .count = to.length,
          .literal = from.length});
}

}  // namespace

bool decode_array_conversion(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  switch (source.op) {
    case Op::OpCompositeConstructCoopMatQCOM: decode_from_array(d, source); break;
    case Op::OpCompositeExtractCoopMatQCOM: decode_extract(d, source); break;
    case Op::OpExtractSubArrayQCOM: decode_sub_array(d, source); break;
    case Op::OpBitCastArrayQCOM:
      check_elements(d.type_of(source[0]), d.result_type());
      emit_repack(d, d.define(), d.result_type(), d.slot(source[0]), d.type_of(source[0]));
      break;
    default: return false;
  }
  return true;
}

}  // namespace coopcheck::driver
