foreach(name decoder bundle)
  if(COOPCHECK_FUZZERS)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp) # So that it goes on compiling.
  endif()
endforeach()
target_link_libraries(fuzz_decoder PRIVATE coopcheck_driver_engine coopcheck_files)
target_compile_definitions(fuzz_decoder PRIVATE
  COOPCHECK_FUZZ_PROFILE="${PROJECT_SOURCE_DIR}/reference/driver/profiles/all.json")
target_link_libraries(fuzz_bundle PRIVATE coopcheck_bundle)
