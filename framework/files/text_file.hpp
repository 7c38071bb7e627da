#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

// Everything in this folder reports a bad file, or one that cannot be read or written, as a UsageError.
namespace coopcheck {

inline constexpr size_t mebibyte = size_t{1} << 20U;

std::string read_file(const std::filesystem::path& path, size_t max_bytes = 64 * mebibyte);

// Creates the parent folders. A reader sees the old content or the new, and a failure leaves the old in place.
// The same holds after a power cut.
void write_file_atomically(const std::filesystem::path& path, std::string_view content);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

// A file that is written piece by piece. Opening it creates the parent folders.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path, bool keep_old_content = false);
  // The system has all of `content` when this returns, so it survives a crash of this process.
  void write(std::string_view content);
  // What was written is on the disk when this returns, so it survives a power cut.
  void sync();

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, CloseFile> file_;
};

}  // namespace coopcheck
