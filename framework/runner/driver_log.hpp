#pragma once

#include <mutex>
#include <optional>

#include "framework/files/output.hpp"
#include "framework/files/text_file.hpp"

namespace coopcheck {

// All that a device's agents print, up to a cap. It adds to the file, which exists only once there is something.
class DriverLog {
 public:
  DriverLog(const OutputFolder& out, const std::string& name) : out_(&out), name_(out.writable(name)) {}

  // From any thread. A log that cannot be written ends, and costs no result.
  void add(std::string_view text);

 private:
  const OutputFolder* out_;
  std::string name_;
  std::mutex mutex_;
  std::optional<OutputFile> file_;
  size_t bytes_ = 0;
};

}  // namespace coopcheck
