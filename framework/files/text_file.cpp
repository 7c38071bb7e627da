#include "framework/files/text_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void cannot(std::string_view verb, const fs::path& path, std::error_code cause) {
  throw UsageError(fmt::format("cannot {} {}: {}", verb, path.string(), cause.message()));
}

void create_parent_folders(const fs::path& path) {
  std::error_code cause;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), cause);
  if (cause) cannot("create the folder", path.parent_path(), cause);
}

bool write_through(std::FILE* file, std::string_view content) {
  return (content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1) && std::fflush(file) == 0;
}

// Some file systems, and devices, have nothing to sync.
bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP; }

}  // namespace

std::string read_file(const fs::path& path, size_t max_bytes) {
  const auto check_size = [&](uintmax_t size) {
    if (size <= max_bytes) return;
    throw UsageError(
        fmt::format("{}: the file is larger than the limit of {} MiB", path.string(), max_bytes / mebibyte));
  };
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) cannot("read", path, last_error());

  std::string content;
  std::error_code size_is_unknown;  // As for a pipe.
  if (const uintmax_t size = fs::file_size(path, size_is_unknown); !size_is_unknown) {
    check_size(size);
    content.reserve(size);
  }
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    const size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) cannot("read", path, last_error());
    check_size(content.size() + count);
    content.append(block.data(), count);
  }
  return content;
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  create_parent_folders(path);
  // The mode "x" never opens a file that exists, so what is removed below is our own.
  const fs::path temporary = fmt::format("{}.{:08x}.tmp", path.string(), std::random_device{}());
  File file(std::fopen(temporary.string().c_str(), "wbx"));
  if (!file) cannot("write", path, last_error());

  std::error_code cause;
  if (!write_through(file.get(), content) || !sync_to_disk(file.get())) cause = last_error();
  // A network file system may report a full disk only on closing.
  if (std::fclose(file.release()) != 0 && !cause) cause = last_error();
  if (!cause) fs::rename(temporary, path, cause);
  if (cause) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    cannot("write", path, cause);
  }
  // The new name is a part of the folder.
  if (const File folder{std::fopen(fs::absolute(path).parent_path().string().c_str(), "r")}) sync_to_disk(folder.get());
}

OutputFile::OutputFile(const fs::path& path, bool keep_old_content) : path_(path) {
  create_parent_folders(path);
  file_.reset(std::fopen(path.string().c_str(), keep_old_content ? "ab" : "wb"));
  if (!file_) cannot("write", path, last_error());
}

void OutputFile::write(std::string_view content) {
  if (!write_through(file_.get(), content)) cannot("write", path_, last_error());
}

void OutputFile::sync() {
  if (!sync_to_disk(file_.get())) cannot("write", path_, last_error());
}

}  // namespace coopcheck
