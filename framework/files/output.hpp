#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/errors.hpp"

// The owner of every path that a command writes. A command replaces only what the same command wrote there, as long as
// nobody has edited it, and never its own input. All of this throws UsageError.
namespace coopcheck {

using Paths = std::vector<std::filesystem::path>;

// Another process is using the folder, or another command wrote it.
struct FolderIsTaken : UsageError {
  using UsageError::UsageError;
};

// A command's folder, which may hold the user's files too. Its `.coopcheck-files` lists what the command wrote, each
// with a hash. Names are paths from the folder, and never lead through a link. Any thread may use it.
class OutputFolder {
 public:
  // Creates the folder, proves that it can be written, and keeps other processes out. If nothing is written, the
  // folder is in the end as it was.
  OutputFolder(const std::filesystem::path& path, std::string_view command, Paths inputs = {});
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const;
  // What this command has written here, in earlier processes too.
  [[nodiscard]] std::vector<std::string> written() const;
  [[nodiscard]] bool is_input(const std::string& name) const;

  // These let a command refuse before it has done any work.
  void require_empty() const;
  void require_writable(const std::string& name) const;

  // Atomically.
  void write(const std::string& name, std::string_view content) const;
  // Faster, for many files that may be lost in a power cut.
  void write_all(const std::string& folder, const std::map<std::string, std::string>& files) const;
  // The path of a file that the caller writes piece by piece.
  [[nodiscard]] std::filesystem::path claim(const std::string& name) const;
  // Takes a file as this command's, since its content shows that it is.
  void adopt(const std::string& name) const;

  // Removes this command's file of that name, or its files in that folder. If one is edited or an input, all stay.
  void remove(const std::string& name) const;
  // `name`, with as many _ after it as it takes to find nothing there.
  [[nodiscard]] std::string unused(std::string name) const;
  // "a.csv" if that may be written; or else "a.new.csv", and so on.
  [[nodiscard]] std::string writable(std::string name) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The folder, less what the command wrote there before. Null if anything else is there, or if it is in use.
std::unique_ptr<OutputFolder> emptied_folder(const std::filesystem::path& path, std::string_view command, Paths inputs);

// For a command whose output is one C file. It ends the text with a comment by which it knows the file again. A link, a
// pipe or a device is written through.
void write_c_file(const std::filesystem::path& path, const std::string& text);

}  // namespace coopcheck
