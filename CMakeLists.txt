cmake_minimum_required(VERSION 3.25)
project(coopcheck VERSION 0.1.0 DESCRIPTION "A conformance suite for Vulkan cooperative-matrix drivers" LANGUAGES CXX)

option(COOPCHECK_SELF_TESTS "Build the tests of coopcheck itself" ON)
option(COOPCHECK_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
enable_testing()

add_subdirectory(framework)
add_subdirectory(reference)
add_subdirectory(reports)
add_subdirectory(cases)
add_subdirectory(cli)

add_executable(coopcheck $<TARGET_OBJECTS:coopcheck_cli>)
target_link_libraries(coopcheck PRIVATE coopcheck_cli ${case_targets})
add_dependencies(coopcheck coopcheck_reference_icd)
include(cmake/Package.cmake)

if(COOPCHECK_SELF_TESTS)
  add_subdirectory(tests)
endif()
