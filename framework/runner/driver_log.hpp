#pragma once

#include <mutex>
#include <optional>

#include "framework/files/text_file.hpp"

namespace coopcheck {

std::filesystem::path driver_log_path(const std::filesystem::path& out, const std::string& slug);

// All that a device's agents print, up to a cap. It adds to the file, which exists only once there is something.
class DriverLog {
 public:
  explicit DriverLog(std::filesystem::path path) : path_(std::move(path)) {}

  // From any thread. A log that cannot be written ends, and costs no result.
  void add(std::string_view text);

 private:
  std::filesystem::path path_;
  std::mutex mutex_;
  std::optional<OutputFile> file_;
  size_t bytes_ = 0;
};

}  // namespace coopcheck
