// Not a driver, but loaded like one. It writes down which libraries the dynamic linker gave it.
#include <fstream>

extern "C" const char* spvSoftwareVersionString();  // NOLINT(readability-identifier-naming)

namespace {

[[gnu::constructor]] void write_down() {
  std::ofstream("probe.txt") << "SPIRV-Tools: " << spvSoftwareVersionString() << '\n'
                             << std::ifstream("/proc/self/maps").rdbuf();
}

}  // namespace
