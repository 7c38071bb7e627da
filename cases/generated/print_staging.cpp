#include "cases/generated/print_staging.hpp"

#include <fmt/format.h>

#include "cases/generated/memory.hpp"
#include "cases/support/pipelines.hpp"

namespace coopcheck::generator {
namespace {

using fmt::format;

// Spells the parts of one statement. A copy moves unit number `part` of line number `line`.
class TilePrinter {
 public:
  TilePrinter(Writer& out, const Program& program, const Statement& x)
      : out_(&out), program_(&program), x_(&x), tile_(program.tiles[x.tile]), type_(program.types[tile_.type].matrix) {}

  void access(const std::string& matrix) {
    const std::string array = shared_array();
    out_->line(format("coopMat{}({}, {}, {}, {}u, {});", x_->action == Action::take ? "Load" : "Store", matrix, array,
                      slot_start(), stride(), layout_name(x_->access.layout)));
  }

  void copy() {
    const size_t parts = line_bytes(type_, x_->access.layout) / tile_.unit;
    const size_t units = parts * line_count(type_, x_->access.layout);
    const std::string_view first = tile_.by_workgroup ? "gl_LocalInvocationIndex" : "gl_SubgroupInvocationID";
    const std::string width =
        tile_.by_workgroup ? "gl_WorkGroupSize.x" : format("(gl_WorkGroupSize.x / {}u)", program_->subgroups);
    if (x_->action == Action::fetch || x_->action == Action::commit) {
      const std::string each = format("({}u + {}) / {}", units - 1, width, width);
      out_->declare(format("{} ahead{}[{}];", element(), x_->tile, each));
      out_->line(format("[[unroll]] for (uint q = 0u; q < {}; ++q) {{", each));
      out_->line(format("  const uint u = {} + q * {}, line = u / {}u, part = u % {}u;", first, width, parts, parts));
      out_->line(format("  if (u < {}u) {};", units, move()));
    } else {
      out_->line(format("for (uint u = {}; u < {}u; u += {}) {{", first, units, width));
      out_->line(format("  const uint line = u / {0}u, part = u % {0}u;", parts));
      out_->line(format("  {};", move()));
    }
    out_->line("}");
  }

 private:
  [[nodiscard]] std::string element() const {
    const Component component = tile_.packed ? Component::u32 : type_.component;
    return glsl_vector(component, tile_.unit / bytes_of(component));
  }
  [[nodiscard]] uint32_t stride() const { return tile_stride(*program_, tile_, x_->access.layout) / tile_.unit; }
  [[nodiscard]] uint32_t slot_units() const { return slot_bytes(*program_, tile_) / tile_.unit; }
  std::string slot_start() { return format("{}u * ({})", slot_units(), out_->scalar(x_->scalar)); }

  std::string shared_array() {
    const std::string length = out_->length(tile_.slots * slot_units(), tile_.length_source);
    out_->declare(format("shared {} tile{}[{}];", element(), x_->tile, length));
    return format("tile{}", x_->tile);
  }

  std::string in_tile() {
    const std::string array = shared_array();
    return format("{}[{} + line * {}u + part]", array, slot_start(), stride());
  }

  std::string in_buffer() {
    const bool reads = reads_input(x_->action);
    const std::string array = format("tile_{}{}", reads ? "in" : "out", x_->tile);
    out_->declare_buffer(reads ? input_binding : output_binding, element(), array);
    std::string line = "line";
    if (x_->option == Option::indexed) {
      out_->declare_buffer(table_binding, "uint", "table");
      line = format("table[line] % {}u", line_count(type_, x_->access.layout));
    }
    const std::string offset = out_->scalar(x_->access.offset, tile_.unit);
    return format("{}[{} + {} * ({}) + part]", array, offset, line, out_->scalar(x_->access.stride, tile_.unit));
  }

  std::string inside(const Guard& guard) {
    const std::string lines = out_->scalar(guard.lines);
    return format("line < {} && part < {}", lines, out_->scalar(guard.bytes, tile_.unit));
  }

  std::string move() {
    const std::string registers = format("ahead{}[q]", x_->tile);
    if (x_->action == Action::commit) return format("{} = {}", in_tile(), registers);
    const std::string outer = in_buffer();
    const std::string inner = x_->action == Action::fetch ? registers : in_tile();
    const std::string test = x_->guard ? inside(*x_->guard) : "";
    if (x_->action == Action::drain) return format("{}{} = {}", test.empty() ? "" : "if (" + test + ") ", outer, inner);
    return test.empty() ? format("{} = {}", inner, outer)
                        : format("{} = {} ? {} : {}(0)", inner, test, outer, element());
  }

  Writer* out_;
  const Program* program_;
  const Statement* x_;
  Tile tile_;
  MatrixType type_;
};

}  // namespace

void print_tile_access(Writer& out, const Program& program, const Statement& x, const std::string& matrix) {
  TilePrinter(out, program, x).access(matrix);
}

void print_copy(Writer& out, const Program& program, const Statement& x) { TilePrinter(out, program, x).copy(); }

}  // namespace coopcheck::generator
