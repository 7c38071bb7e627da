#include "cases/khr/compiler/form_file.hpp"

#include <sstream>

#include "cases/support/family.hpp"
#include "framework/model/errors.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t workgroups = 4;
constexpr uint32_t source_tiles = 8;

std::vector<Matrix> tiles_of(const MatrixType& type, bool is_lean, Random& random) {
  std::vector<Matrix> tiles(source_tiles);
  const Reals first = is_lean ? small_multiples(type.rows, type.columns, 100, 1, random) : Reals{};
  for (uint32_t i = 0; i < source_tiles; ++i) {
    tiles[i] = is_lean ? encode(type.component, map_grid(first, [&](double x) { return std::abs(x) + (3 * i); }))
                       : distinct_values(type, random);
  }
  return tiles;
}

Dispatch routing_dispatch(const FormFile& form, const MatrixType& type, bool is_lean, Random& random) {
  std::vector<std::vector<std::string>> turns(1);
  for (const std::string& word : form.words_after("Results")) {
    if (word == "|") turns.emplace_back();
    if (word != "|") turns.back().push_back(word);
  }
  const size_t count = turns[0].size();
  if (count == 0 || std::ranges::any_of(turns, [&](const auto& turn) { return turn.size() != count; })) {
    throw SuiteError(form.path + " must list equally many results for each workgroup");
  }
  const std::vector<Matrix> source = tiles_of(type, is_lean, random);
  std::vector<Expected> results;
  for (size_t tile = 0; tile < count * workgroups; ++tile) {
    const std::string& word = turns[tile % workgroups % turns.size()][tile / workgroups];
    results.push_back(exactly(word[0] == '='
                                  ? encode(type.component, Reals(type.rows, type.columns, std::stoi(word.substr(1))))
                                  : source.at(std::stoi(word))));
  }
  return {.buffers = buffers(plain_input("in", type, source), plain_output("out", type, std::move(results))),
          .workgroups = {workgroups, 1, 1}};
}

}  // namespace

std::string FormFile::name() const { return path.substr(0, path.rfind('.')).substr(path.rfind('/') + 1); }

std::vector<std::string> FormFile::words_after(std::string_view key) const {
  const size_t start = text.find(std::string(key).append(": "));
  if (start == std::string_view::npos) return {};
  const std::string_view rest = text.substr(start + key.size() + 1);
  std::istringstream line{std::string(rest.substr(0, rest.find('\n')))};
  std::vector<std::string> found;
  for (std::string word; line >> word;) found.push_back(word);
  return found;
}

Prepare FormFile::prepare(const MatrixType& type, bool is_lean) const {
  return std::bind_front(routing_dispatch, *this, type, is_lean);
}

std::vector<FormFile> form_files(std::string_view folder) {
  std::vector<FormFile> forms;
  for (const auto& [path, text] : all_shader_sources()) {
    if (path.starts_with(folder)) forms.push_back({std::string(path), text});
  }
  return forms;
}

}  // namespace coopcheck
