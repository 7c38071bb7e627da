#pragma once

#include "framework/model/family.hpp"

namespace coopcheck {

// A shader that only moves whole matrices, so that every type can run it and every bit is judged. Each of four
// workgroups has its number i, reads some of eight source tiles, and writes its k-th result to tile 4k + i.
//
// Its file name is the form's name, and a comment says what it must write. `Results: 0 =3 | 1 =5` means that
// workgroup 0 writes source tile 0 and a matrix of threes, that workgroup 1 writes tile 1 and fives, and so on in turn.
struct FormFile {
  std::string path;
  std::string_view text;

  [[nodiscard]] std::string name() const;
  // The words that follow "<key>:" on its line.
  [[nodiscard]] std::vector<std::string> words_after(std::string_view key) const;
  [[nodiscard]] Prepare prepare(const MatrixType& type, bool is_lean = false) const;
};

// Every file below this folder of shaders/.
std::vector<FormFile> form_files(std::string_view folder);

}  // namespace coopcheck
