add_library(their_spirv_tools SHARED package/probe/their_spirv_tools.cpp)
set_target_properties(their_spirv_tools PROPERTIES OUTPUT_NAME SPIRV-Tools LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probe)
add_library(probe_driver MODULE package/probe/driver.cpp)
set_target_properties(probe_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probe BUILD_RPATH $ORIGIN)
target_link_libraries(probe_driver PRIVATE their_spirv_tools ${CMAKE_DL_LIBS})

add_dependencies(package_tests coopcheck probe_driver)
target_compile_definitions(package_tests PRIVATE
  COOPCHECK_CMAKE="${CMAKE_COMMAND}"
  COOPCHECK_CTEST="${CMAKE_CTEST_COMMAND}"
  COOPCHECK_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  COOPCHECK_BUNDLED_MANIFEST="${COOPCHECK_BUNDLED_MANIFEST}"
  COOPCHECK_DISTRIBUTION_MESA="${PROJECT_SOURCE_DIR}/.deps/mesa/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libvulkan_lvp.so"
  COOPCHECK_PROBE_DRIVER="$<TARGET_FILE:probe_driver>")
