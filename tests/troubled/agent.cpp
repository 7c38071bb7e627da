#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "framework/agent/device_queries.hpp"
#include "trouble.hpp"

namespace coopcheck {
namespace {

void crash() {
  std::ofstream("crashes", std::ios::app).put('x').flush();
  std::fputs("last words of the driver\n", stderr);
  std::abort();
}

void hang() { std::this_thread::sleep_for(std::chrono::minutes(10)); }

// Sends the run the signal that TROUBLE_SIGNAL names, at a known point, and leaves the agent's id in a file.
void interrupt() {
  const char* const number = std::getenv("TROUBLE_SIGNAL");
  if (number == nullptr) return;
  std::ofstream("agent") << getpid();
  kill(getppid(), std::stoi(number));
  hang();
}

}  // namespace

// The linker puts this in the place of raw_entries.
RawEntries cause_trouble(const DeviceHandle& device, const EntryQuery& query) asm("__wrap_" COOPCHECK_RAW_ENTRIES);

RawEntries cause_trouble(const DeviceHandle& /*device*/, const EntryQuery& query) {
  switch (static_cast<Trouble>(query.count)) {
    case Trouble::crash: crash(); break;
    case Trouble::get_killed: std::raise(SIGKILL); break;
    case Trouble::hang: hang(); break;
    case Trouble::lose_device: throw RequestFailed(Problem::device_lost, "the device was lost");
    case Trouble::crash_once: std::ifstream("crashes") ? void() : crash(); break;
    case Trouble::chatter: std::puts("result this is no result\n[ VUID-0 ] nor this"), std::fflush(stdout); break;
    case Trouble::interrupt: interrupt(); break;
  }
  return {};
}

}  // namespace coopcheck
