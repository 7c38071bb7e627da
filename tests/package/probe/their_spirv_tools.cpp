// A library with the soname of one of ours and one of its functions, as a distribution's SPIRV-Tools has.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* spvSoftwareVersionString() { return "the driver's own"; }
