#include <atomic>
#include <cstdio>

#include "framework/agent/server.hpp"

int main(int argc, char** argv) {
  using namespace coopcheck;
  if (argc == 2 && std::string_view(argv[1]) == "--version") {
    std::printf("coopcheck-agent, protocol %u\n", protocol::version);
    return 0;
  }
  if (argc > 1) {
    std::fputs("coopcheck-agent takes no arguments: coopcheck starts it, and speaks to its standard input\n", stderr);
    return 2;
  }
  static std::atomic<bool> serving = true;
  std::atexit([] {
    if (serving) std::fprintf(stderr, "%sexit\n", protocol::last_words.data());  // NOLINT(*-stringview-data-usage)
  });
  platform::announce_crashes();
  serve(platform::take_standard_streams(), [] { platform::exit_now(2); });
  serving = false;
  platform::limit_exit();
  return 0;
}
