#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "framework/files/text_file.hpp"
#include "framework/model/result.hpp"

namespace coopcheck {

// One line, without a newline.
std::string result_to_json(const Result& result);
Result result_from_json(std::string_view line, std::string_view origin);

// Writes results.jsonl. A result that was appended survives a crash of this process, and after sync() a power cut.
class ResultLog {
 public:
  // The file starts with `earlier`, and never holds fewer of those than it did.
  explicit ResultLog(const std::filesystem::path& path, const std::vector<Result>& earlier = {});
  void sync() { file_.sync(); }
  void append(const Result& result) { file_.write(result_to_json(result) + '\n'); }

 private:
  OutputFile file_;
};

struct ResultFile {
  std::vector<Result> results;  // In the file's order.
  bool torn = false;            // The writer stopped inside the last line, which is left out.
};

ResultFile read_result_file(const std::filesystem::path& path);

}  // namespace coopcheck
