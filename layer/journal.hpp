#pragma once

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "framework/files/json.hpp"
#include "framework/files/recording_files.hpp"

namespace coopcheck::layer {

using recording::hash_of;

// What one device of one process adds to a recording. docs/formats.md describes the files.
class Journal {
 public:
  // Throws if the folder cannot be written.
  Journal(const std::filesystem::path& folder, const Capabilities& device);

  // The names of its pieces. Equal pieces are stored once.
  std::vector<std::string> store(std::span<const std::byte> bytes);
  // After a write has failed nothing is added, so that no line lacks its data, and the journal has no end.
  void add(const Json& event);
  // Replaces the text that says what the driver is working on.
  void note_work(const std::string& text);

 private:
  void require_written(const std::ostream& file);

  std::filesystem::path data_;
  std::filesystem::path own_;
  std::ofstream events_;
  bool has_failed_ = false;
};

}  // namespace coopcheck::layer
