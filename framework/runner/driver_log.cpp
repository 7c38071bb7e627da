#include "framework/runner/driver_log.hpp"

#include <fmt/format.h>

#include "framework/model/errors.hpp"

namespace coopcheck {

void DriverLog::add(std::string_view text) {
  constexpr size_t most_bytes = 16 * mebibyte;
  const std::scoped_lock lock(mutex_);
  if (bytes_ >= most_bytes) return;
  try {
    if (!file_) {
      const std::filesystem::path path = out_->claim(name_);
      file_.emplace(path, true);
      bytes_ = std::min(std::filesystem::file_size(path), most_bytes);
    }
    file_->write(text.substr(0, most_bytes - bytes_));
    bytes_ += text.size();
    if (bytes_ >= most_bytes) file_->write("\ncoopcheck: the log stops here, at its cap of 16 MiB\n");
  } catch (const std::exception& problem) {
    bytes_ = most_bytes;
    fmt::print(stderr, "coopcheck: {}\n", problem.what());
  }
}

}  // namespace coopcheck
