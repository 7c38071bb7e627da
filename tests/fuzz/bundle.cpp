// libFuzzer's entry to the bundle reader. An input is the files of a bundle, each as a line "@@@ NAME" and its content.

#include <fstream>
#include <random>

#include "framework/bundle/bundle_file.hpp"
#include "framework/model/errors.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace fs = std::filesystem;
  static const fs::path folder = fs::temp_directory_path() / ("bundle" + std::to_string(std::random_device{}()));
  constexpr std::string_view mark = "@@@ ";
  fs::create_directory(folder);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  for (size_t at = input.find(mark); at != std::string_view::npos;) {
    const size_t end = input.find(mark, at + mark.size());
    const std::string_view file = input.substr(0, end).substr(at + mark.size());
    const std::string_view name = file.substr(0, file.find('\n'));
    if (name.size() < file.size() && name.find('/') == std::string_view::npos) {
      std::ofstream(folder / name, std::ios::binary) << file.substr(name.size() + 1);
    }
    at = end;
  }
  try {
    coopcheck::read_bundle(folder);
  } catch (const coopcheck::UsageError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  fs::remove_all(folder);
  return 0;
}
