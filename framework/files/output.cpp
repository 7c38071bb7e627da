#include "framework/files/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>

#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/device/random.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

// Its first line is the command. Each other is a hash, a space and a name, and is written before its file is.
constexpr const char* list_name = ".coopcheck-files";
// In place of the hash of a file that is still growing.
const std::string any_content = "*";
constexpr size_t largest_output = 1024 * mebibyte;

std::string content_hash(std::string_view content) { return fmt::format("{:016x}", stable_hash(content)); }

fs::file_status status_of(const fs::path& path) {
  std::error_code absent;
  return fs::symlink_status(path, absent);
}

}  // namespace

// It lasts until the descriptor is closed. Where there are no locks, the command goes on without.
struct FolderLock {
  explicit FolderLock(const fs::path& folder) : descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor); }

  [[nodiscard]] bool take() const { return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

  int descriptor;
};

struct OutputFolder::State {
  fs::path folder;
  std::string command;
  Paths inputs;
  Paths created;  // The folder and those above it, if they are new.
  std::optional<FolderLock> lock;
  std::mutex mutex;
  std::map<std::string, std::set<std::string>> hashes;  // A process may be killed before its new content is in place.
  std::optional<OutputFile> list;

  // The first step on the way to `name` that is no plain folder inside this one, if any.
  [[nodiscard]] std::optional<fs::path> obstacle_to(const fs::path& name) const {
    fs::path path = folder;
    for (const fs::path& step : name.parent_path()) {
      const fs::file_status status = status_of(path /= step);
      if (step == ".." || step.is_absolute() || (exists(status) && !is_directory(status))) return path;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_plain_file(const std::string& name) const {
    return !obstacle_to(name) && is_regular_file(status_of(folder / name));
  }

  [[nodiscard]] bool is_input(const std::string& name) const {
    std::error_code absent;
    return std::ranges::any_of(inputs, [&](const fs::path& input) {
      const fs::path file = folder / name;
      return fs::equivalent(input, file, absent) || fs::equivalent(input, file.parent_path(), absent);
    });
  }

  [[nodiscard]] bool may_replace(const std::string& name) const {
    const auto known = hashes.find(name);
    if (known == hashes.end() || !is_plain_file(name) || is_input(name)) return false;
    return known->second.contains(any_content) ||
           known->second.contains(content_hash(read_file(folder / name, largest_output)));
  }

  void require_writable(const std::string& name) const {
    const std::optional<fs::path> obstacle = obstacle_to(name);
    if (!obstacle && (!exists(status_of(folder / name)) || may_replace(name))) return;
    const std::string why = obstacle                ? "is a link or a file, where coopcheck needs a folder"
                            : is_input(name)        ? "is an input of this command"
                            : hashes.contains(name) ? "was changed after coopcheck wrote it"
                                                    : fmt::format("is not from `coopcheck {}`", command);
    throw UsageError(fmt::format("{} {}; move it, or choose another --out",
                                 printable_line(obstacle.value_or(folder / name).string()), why));
  }

  void note(const std::string& name, const std::string& hash) {
    hashes[name].insert(hash);
    if (list) list->write(fmt::format("{} {}\n", hash, name));
  }

  void read_list() {
    if (!exists(status_of(folder / list_name))) return;
    if (!is_plain_file(list_name)) require_writable(list_name);
    const std::string text = read_file(folder / list_name);
    const std::vector<std::string_view> lines = split(text, '\n');
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const std::string name(line.substr(line.find(' ') + 1));
      if (is_plain_file(name)) hashes[name].emplace(line.substr(0, line.find(' ')));
    }
    if (hashes.empty() || lines.front() == command) return;
    throw FolderIsTaken(fmt::format("{} holds what `coopcheck {}` wrote; choose another --out", folder.string(),
                                    clipped(lines.front(), 20)));
  }

  void write_list() const {
    std::string text = command + '\n';
    for (const auto& [name, of_name] : hashes) {
      for (const std::string& hash : of_name) text += fmt::format("{} {}\n", hash, name);
    }
    write_file_atomically(folder / list_name, text);
  }

  void close() {
    std::erase_if(hashes, [&](const auto& file) { return !is_plain_file(file.first); });
    for (auto& [name, of_name] : hashes) {
      if (of_name.contains(any_content)) of_name = {content_hash(read_file(folder / name, largest_output))};
    }
    if (!hashes.empty()) return write_list();
    fs::remove(folder / list_name);
    std::error_code is_not_empty;
    for (const fs::path& path : created) fs::remove(path, is_not_empty);
  }
};

OutputFolder::OutputFolder(const fs::path& path, std::string_view command, Paths inputs)
    : state_(new State{.folder = path, .command = std::string(command), .inputs = std::move(inputs)}) {
  if (path.empty()) throw UsageError("--out is empty; name a folder");
  for (fs::path step = path; !step.empty() && !exists(status_of(step)); step = step.parent_path()) {
    state_->created.push_back(step);
  }
  std::error_code cause;
  fs::create_directories(path, cause);
  if (cause) throw UsageError(fmt::format("cannot create the folder {}: {}", path.string(), cause.message()));
  if (!state_->lock.emplace(path).take()) {
    throw FolderIsTaken(fmt::format("another run of coopcheck is using {}; give each its own --out", path.string()));
  }
  state_->read_list();
  state_->write_list();
  state_->list.emplace(path / list_name, true);
}

OutputFolder::~OutputFolder() {
  try {
    state_->close();
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "coopcheck: %s\n", problem.what());
  }
}

const fs::path& OutputFolder::path() const { return state_->folder; }
bool OutputFolder::is_input(const std::string& name) const { return state_->is_input(name); }

std::vector<std::string> OutputFolder::written() const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<std::string> names;
  for (const auto& [name, hashes] : state_->hashes) {
    if (state_->is_plain_file(name)) names.push_back(name);
  }
  return names;
}

void OutputFolder::require_empty() const {
  for (const fs::directory_entry& entry : fs::directory_iterator(path())) {
    if (entry.path().filename() == list_name) continue;
    throw UsageError(fmt::format("{} is not empty; choose another --out", path().string()));
  }
}

void OutputFolder::require_writable(const std::string& name) const {
  const std::scoped_lock lock(state_->mutex);
  state_->require_writable(name);
}

void OutputFolder::write(const std::string& name, std::string_view content) const {
  const std::scoped_lock lock(state_->mutex);
  state_->require_writable(name);
  const std::string hash = content_hash(content);
  state_->note(name, hash);
  if (state_->list) state_->list->sync();
  write_file_atomically(path() / name, content);
  std::erase_if(state_->hashes[name], [&](const std::string& old) { return old != hash && old != any_content; });
}

void OutputFolder::write_all(const std::string& folder, const std::map<std::string, std::string>& files) const {
  const std::scoped_lock lock(state_->mutex);
  for (const auto& [inside, content] : files) {
    const std::string name = fs::path(folder) / inside;
    state_->require_writable(name);
    state_->note(name, content_hash(content));
    // A copy of the folder may share the old file, by a hard link.
    fs::remove(path() / name);
    OutputFile(path() / name).write(content);
  }
}

fs::path OutputFolder::claim(const std::string& name) const {
  require_writable(name);
  adopt(name);
  return path() / name;
}

void OutputFolder::adopt(const std::string& name) const {
  const std::scoped_lock lock(state_->mutex);
  state_->note(name, any_content);
}

void OutputFolder::remove(const std::string& name) const {
  const std::scoped_lock lock(state_->mutex);
  std::vector<std::string> files;
  for (const auto& [file, hashes] : state_->hashes) {
    const bool is_meant = name.empty() || file == name || file.starts_with(name + '/');
    if (!is_meant || !state_->is_plain_file(file)) continue;
    if (!state_->may_replace(file)) return;
    files.push_back(file);
  }
  for (const fs::path file : files) {
    fs::remove(path() / file);
    fs::path above = file.parent_path();
    for (std::error_code is_not_empty; !above.empty() && fs::remove(path() / above, is_not_empty);) {
      above = above.parent_path();
    }
  }
}

std::string OutputFolder::unused(std::string name) const {
  while (exists(status_of(path() / name))) name += '_';
  return name;
}

std::string OutputFolder::writable(std::string name) const {
  const std::scoped_lock lock(state_->mutex);
  while (exists(status_of(path() / name)) && !state_->may_replace(name)) name.insert(name.rfind('.'), ".new");
  return name;
}

std::unique_ptr<OutputFolder> emptied_folder(const fs::path& path, std::string_view command, Paths inputs) {
  if (exists(status_of(path)) && (is_symlink(path) || !is_regular_file(status_of(path / list_name)))) return nullptr;
  try {
    auto folder = std::make_unique<OutputFolder>(path, command, std::move(inputs));
    folder->remove("");
    return std::distance(fs::directory_iterator(path), {}) == 1 ? std::move(folder) : nullptr;
  } catch (const FolderIsTaken&) {
    return nullptr;
  }
}

void write_c_file(const fs::path& path, const std::string& text) {
  const auto sealed = [](const std::string& body) {
    return fmt::format("{}/* coopcheck export {} */\n", body, content_hash(body));
  };
  if (path.empty()) throw UsageError("--out is empty; name a file");
  if (std::error_code absent; fs::is_regular_file(path, absent) && !fs::is_empty(path)) {
    const std::string old = read_file(path, largest_output);
    if (old != sealed(old.substr(0, old.rfind("/* coopcheck export ")))) {
      throw UsageError(fmt::format(
          "{} is not from `coopcheck export`, or was changed since; move it, or choose another --out", path.string()));
    }
  }
  const fs::file_status status = status_of(path);
  if (!exists(status) || is_regular_file(status)) return write_file_atomically(path, sealed(text));
  OutputFile(path).write(sealed(text));
}

}  // namespace coopcheck
