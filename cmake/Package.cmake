# `cmake --install` and CPack: a tree that can be moved to a machine with nothing but a Vulkan driver.
# The layout is fixed, because the program finds the reference driver in ../lib.

find_program(COOPCHECK_PATCHELF patchelf DOC "patchelf, which `cmake --install` needs")

install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/coopcheck/agents DESTINATION lib/coopcheck USE_SOURCE_PERMISSIONS OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/lib/coopcheck_reference_icd.json ${PROJECT_BINARY_DIR}/lib/coopcheck_layer.json
  DESTINATION lib)
install(DIRECTORY docs reports/baselines reports/devices DESTINATION share/coopcheck)
install(FILES README.md DESTINATION share/coopcheck)

list(TRANSFORM case_targets REPLACE "^coopcheck_cases_" "" OUTPUT_VARIABLE groups)
list(REMOVE_ITEM groups throughput)
list(JOIN groups " " groups)
configure_file(cmake/PackageTests.cmake.in package/CTestTestfile.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/CTestTestfile.cmake DESTINATION .)

cmake_path(GET COOPCHECK_VULKAN_LOADER PARENT_PATH dependency_prefix)
cmake_path(GET dependency_prefix PARENT_PATH dependency_prefix)
# With install(TARGETS), CMake would end the build tree's RUNPATH in an empty entry, which means the current directory.
install(CODE "
  set(built_program [[$<TARGET_FILE:coopcheck>]])
  set(built_agent [[$<TARGET_FILE:coopcheck-agent>]])
  set(built_driver [[$<TARGET_FILE:coopcheck_reference_icd>]])
  set(built_layer [[$<TARGET_FILE:coopcheck_layer>]])
  set(loader [[${bundled_loader}]])
  set(patchelf [[${COOPCHECK_PATCHELF}]])
  set(strip [[${CMAKE_STRIP}]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/PrivateLibraries.cmake]])
  set(dependencies [[${dependency_prefix}]])
  set(volk_header [[${Volk_SOURCE_FOLDER}/volk.h]])
  include([[${CMAKE_CURRENT_LIST_DIR}/Licences.cmake]])")

set(CPACK_GENERATOR TXZ)
set(CPACK_PACKAGE_FILE_NAME coopcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
