// Not a driver, but loaded like one. It writes down which libraries the dynamic linker gave it.
#include <dlfcn.h>

#include <exception>
#include <fstream>

extern "C" const char* spvSoftwareVersionString();  // NOLINT(readability-identifier-naming)

namespace {

[[gnu::constructor]] void write_down() {
  Dl_info runtime{};
  dladdr(reinterpret_cast<void*>(&std::terminate), &runtime);
  std::ofstream("probe.txt") << "SPIRV-Tools: " << spvSoftwareVersionString() << "\nC++: " << runtime.dli_fname << '\n';
}

}  // namespace
