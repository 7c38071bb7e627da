#include "layer/journal.hpp"

#include <fmt/format.h>

namespace coopcheck::layer {

namespace fs = std::filesystem;

Journal::Journal(const fs::path& folder, const Capabilities& device) : data_(folder / recording::data_folder) {
  fs::create_directories(data_);
  // Other devices and processes may add to the same recording.
  for (int number = 1; own_.empty(); ++number) {
    const fs::path place = folder / fmt::format("{}{}", recording::device_prefix, number);
    if (fs::create_directory(place)) own_ = place;
  }
  std::ofstream(data_ / "README.txt") << recording::warning << "\n";
  Json description = new_document();
  description["advertised"] = json_of(device);
  require_written(std::ofstream(own_ / recording::device_file, std::ios::binary) << to_file(description) << std::flush);
  events_.open(own_ / recording::journal_file, std::ios::binary);
}

void Journal::require_written(const std::ostream& file) {
  if (file.good() || std::exchange(has_failed_, true)) return;
  fmt::print(stderr, "coopcheck: the recording stops here, since {} cannot be written\n", own_.string());
}

std::vector<std::string> Journal::store(std::span<const std::byte> bytes) {
  std::vector<std::string> names;
  for (size_t at = 0; at < bytes.size() && !has_failed_; at += recording::piece_bytes) {
    const auto piece = bytes.subspan(at, std::min(recording::piece_bytes, bytes.size() - at));
    const fs::path path = data_ / names.emplace_back(hash_of(piece));
    std::error_code problem;
    if (fs::exists(path, problem)) continue;
    const fs::path unfinished = own_ / "unfinished";
    std::ofstream file(unfinished, std::ios::binary);
    file.write(reinterpret_cast<const char*>(piece.data()), std::ssize(piece));
    file.close();
    if (file.good()) fs::rename(unfinished, path, problem);
    if (problem) file.setstate(std::ios::failbit);
    require_written(file);
  }
  return names;
}

void Journal::add(const Json& event) {
  if (has_failed_) return;
  Json line = new_document();
  line.update(event);
  require_written(events_ << to_line(line) << "\n" << std::flush);
}

void Journal::note_work(const std::string& text) {
  std::ofstream(own_ / recording::work_file, std::ios::binary) << text;
}

}  // namespace coopcheck::layer
