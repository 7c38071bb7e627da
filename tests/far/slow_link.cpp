// slow_link FILE COMMAND...: runs an agent behind a link of 20 MB/s with round trips of 10 ms, as to a phone.
// All processes with the same FILE share one link, in both directions. The file starts with the bytes that have gone to
// the agents and come from them, as two 64-bit numbers.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::nanoseconds time_of_a_byte{50};
constexpr std::chrono::milliseconds one_way{5};

struct Link {
  std::array<std::atomic<uint64_t>, 2> bytes;
  std::atomic<Clock::time_point> busy_until;
};

// Returns when the last of so many bytes has left.
Clock::time_point reserve(Link& link, size_t size) {
  Clock::time_point before = link.busy_until;
  while (true) {
    const Clock::time_point after = std::max(before, Clock::now()) + (time_of_a_byte * static_cast<int64_t>(size));
    if (link.busy_until.compare_exchange_weak(before, after)) return after;
  }
}

void carry(int from, int to, Link& link, size_t direction) {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::pair<Clock::time_point, std::string>> under_way;  // An empty text is the end.
  const std::jthread far_end([&] {
    while (true) {
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return !under_way.empty(); });
      const auto [arrival, text] = std::move(under_way.front());
      under_way.pop_front();
      lock.unlock();
      std::this_thread::sleep_until(arrival);
      if (text.empty() || write(to, text.data(), text.size()) < 0) break;
    }
    close(to);
  });
  std::array<char, 65536> buffer{};
  for (ssize_t size = 1; size > 0;) {
    size = std::max<ssize_t>(read(from, buffer.data(), buffer.size()), 0);
    link.bytes.at(direction) += size;
    const Clock::time_point sent = reserve(link, size);
    std::this_thread::sleep_until(sent);
    const std::scoped_lock lock(mutex);
    under_way.emplace_back(sent + one_way, std::string(buffer.data(), size));
    changed.notify_one();
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int file = argc < 3 ? -1 : open(argv[1], O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  std::array<int, 2> down{};
  std::array<int, 2> up{};
  if (ftruncate(file, sizeof(Link)) != 0 || pipe2(down.data(), O_CLOEXEC) != 0 || pipe2(up.data(), O_CLOEXEC) != 0)
    return 2;
  auto* const link = static_cast<Link*>(mmap(nullptr, sizeof(Link), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  if (fork() == 0) {
    dup2(down[0], STDIN_FILENO);
    dup2(up[1], STDOUT_FILENO);
    execvp(argv[2], argv + 2);
    _exit(127);
  }
  close(down[0]);
  close(up[1]);
  std::thread([&] { carry(STDIN_FILENO, down[1], *link, 0); }).detach();
  carry(up[0], STDOUT_FILENO, *link, 1);
  int status = 0;
  wait(&status);
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
