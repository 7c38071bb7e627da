#include "framework/os/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace coopcheck {

void in_parallel(size_t count, uint32_t jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> threads(std::min<size_t>(jobs, count));
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      try {
        for (size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace coopcheck
