find_package(rapidcheck CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

coopcheck_library(test_support support USES coopcheck_files GTest::gmock PRIVATE reproc++)
target_compile_options(coopcheck_test_support PRIVATE -O0)
target_compile_definitions(coopcheck_test_support PUBLIC COOPCHECK_PROGRAM="$<TARGET_FILE:coopcheck>")

# coopcheck_tests(<folder> <targets to link>...): one program and one ctest entry for each folder of tests.
function(coopcheck_tests folder)
  add_executable(${folder}_tests)
  coopcheck_sources(${folder}_tests ${folder})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Tests run briefly and are many, so their build time counts for more than their speed.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} coopcheck_test_support GTest::gtest_main)
  add_test(NAME self.${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(self.${folder} PROPERTIES LABELS self ENVIRONMENT RC_PARAMS=seed=1
    ENVIRONMENT_MODIFICATION "VK_DRIVER_FILES=unset:;VK_ADD_DRIVER_FILES=unset:;VK_ICD_FILENAMES=unset:")
endfunction()

coopcheck_tests(reference coopcheck_reference rapidcheck)
coopcheck_tests(engine coopcheck_driver_engine coopcheck_shader)
target_compile_definitions(engine_tests PRIVATE COOPCHECK_TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/engine")
coopcheck_tests(files coopcheck_files rapidcheck)
coopcheck_tests(reports coopcheck_reports pugixml::pugixml fmt::fmt nlohmann_json::nlohmann_json reproc++)
find_program(COOPCHECK_XMLLINT xmllint REQUIRED)
add_dependencies(reports_tests coopcheck)
target_compile_definitions(reports_tests PRIVATE COOPCHECK_XMLLINT="${COOPCHECK_XMLLINT}"
  COOPCHECK_TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/reports")
coopcheck_tests(framework coopcheck_case_support coopcheck_judge coopcheck_shader coopcheck_runner ${case_targets})
target_compile_definitions(framework_tests PRIVATE COOPCHECK_RECORDED_DEVICES="${PROJECT_SOURCE_DIR}/reports/devices"
  COOPCHECK_RICHEST_PROFILE="${PROJECT_SOURCE_DIR}/reference/driver/profiles/all.json")
coopcheck_tests(generator coopcheck_fuzz coopcheck_judge coopcheck_shader)

coopcheck_tests(protocol coopcheck_protocol rapidcheck)

# The real command line and the real agent, around families that misbehave on purpose. They have a folder of their own,
# since a host takes the agent that is beside it.
set(troubled_folder ${CMAKE_CURRENT_BINARY_DIR}/troubled)
set(raw_entries _ZN9coopcheck11raw_entriesERKNS_12DeviceHandleERKNS_10EntryQueryE)
add_executable(troubled_coopcheck troubled/families.cpp)
target_link_libraries(troubled_coopcheck PRIVATE coopcheck_cli coopcheck_case_support)
coopcheck_agent(troubled_agent troubled/agent.cpp)
target_link_libraries(troubled_agent PRIVATE coopcheck_agent)
target_compile_definitions(troubled_agent PRIVATE COOPCHECK_RAW_ENTRIES="${raw_entries}")
target_link_options(troubled_agent PRIVATE LINKER:--wrap=${raw_entries})
set_target_properties(troubled_coopcheck troubled_agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${troubled_folder}/bin)
add_dependencies(troubled_coopcheck troubled_agent)
file(MAKE_DIRECTORY ${troubled_folder})
file(CREATE_LINK ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${troubled_folder}/lib SYMBOLIC)

coopcheck_tests(cli coopcheck_bundle nlohmann_json::nlohmann_json rapidcheck)
find_program(COOPCHECK_GLSLANG glslang REQUIRED)
add_library(android_loader MODULE far/android_loader.cpp)
target_link_libraries(android_loader PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_link_options(android_loader PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
add_dependencies(cli_tests coopcheck troubled_coopcheck android_loader)
target_compile_definitions(cli_tests PRIVATE COOPCHECK_ANDROID_LOADER="$<TARGET_FILE:android_loader>")
target_compile_definitions(cli_tests PRIVATE COOPCHECK_TROUBLED_PROGRAM="$<TARGET_FILE:troubled_coopcheck>"
  COOPCHECK_BUNDLED_MANIFEST="${COOPCHECK_BUNDLED_MANIFEST}" COOPCHECK_GLSLANG="${COOPCHECK_GLSLANG}"
  COOPCHECK_VULKAN_HEADERS="$<TARGET_PROPERTY:Vulkan::Headers,INTERFACE_INCLUDE_DIRECTORIES>")

add_library(swapping_layer MODULE layers/swapping_layer.cpp)
target_link_libraries(swapping_layer PRIVATE Vulkan::Headers)
set(swapping_manifest ${CMAKE_CURRENT_BINARY_DIR}/layers/swapping_layer.json)
set_target_properties(swapping_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/layers)
configure_file(layers/swapping_layer.json ${swapping_manifest} COPYONLY)

coopcheck_tests(check)
add_dependencies(check_tests coopcheck swapping_layer)
target_compile_definitions(check_tests PRIVATE COOPCHECK_GLSLANG="${COOPCHECK_GLSLANG}"
  COOPCHECK_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/check/kernels" COOPCHECK_SWAPPING_LAYER="${swapping_manifest}")

add_executable(recorded_application record/application/main.cpp)
target_link_libraries(recorded_application PRIVATE Volk::Volk)
target_link_options(recorded_application PRIVATE LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/coopcheck)
coopcheck_tests(record)
add_dependencies(record_tests coopcheck swapping_layer recorded_application)
target_compile_definitions(record_tests PRIVATE COOPCHECK_GLSLANG="${COOPCHECK_GLSLANG}"
  COOPCHECK_APPLICATION="$<TARGET_FILE:recorded_application>" COOPCHECK_SWAPPING_LAYER="${swapping_manifest}"
  COOPCHECK_BUNDLED_MANIFEST="${COOPCHECK_BUNDLED_MANIFEST}"
  COOPCHECK_LAYER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/coopcheck_layer.json"
  COOPCHECK_VALIDATION_LAYERS="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/layers")

coopcheck_tests(released)
add_dependencies(released_tests coopcheck)
target_compile_definitions(released_tests PRIVATE COOPCHECK_RELEASED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/released/data"
  COOPCHECK_H200_FILE="${PROJECT_SOURCE_DIR}/reports/devices/nvidia_h200.json")

# The real command line around the family that the manual shows.
add_executable(example_coopcheck example/khr/copy.cpp example/program/embedded.cpp)
target_link_libraries(example_coopcheck PRIVATE coopcheck_cli coopcheck_case_support coopcheck_shader)
coopcheck_embed(example_coopcheck ${CMAKE_CURRENT_SOURCE_DIR}/example *.comp example.inc)
coopcheck_embed(example_coopcheck ${PROJECT_SOURCE_DIR}/shaders common.glsl support.inc)

coopcheck_tests(example)
add_dependencies(example_tests example_coopcheck)
target_compile_definitions(example_tests PRIVATE COOPCHECK_EXAMPLE_PROGRAM="$<TARGET_FILE:example_coopcheck>"
  COOPCHECK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

coopcheck_tests(driver coopcheck_case_support coopcheck_score coopcheck_runner coopcheck_shader coopcheck_agent)
add_dependencies(driver_tests coopcheck)
find_program(COOPCHECK_VULKANINFO vulkaninfo REQUIRED)
target_compile_definitions(driver_tests PRIVATE COOPCHECK_VULKANINFO="${COOPCHECK_VULKANINFO}"
  COOPCHECK_REFERENCE_MANIFEST="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/coopcheck_reference_icd.json"
  COOPCHECK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# For far/run.sh, which builds the second for each machine. Here it only has to go on compiling.
add_executable(slow_link far/slow_link.cpp)
add_library(planting_driver OBJECT far/planting_driver.cpp)
target_link_libraries(planting_driver PRIVATE Vulkan::Headers)

coopcheck_tests(package)
include(package/Probe.cmake)

add_test(NAME self.score COMMAND coopcheck score --sample --out ${CMAKE_CURRENT_BINARY_DIR}/score)
# Some mutants of four conditions survive, so the hunt goes through every case of the tier.
add_test(NAME self.mutants COMMAND coopcheck score --mutants --conditions 4 --out ${CMAKE_CURRENT_BINARY_DIR}/mutants)
add_test(NAME self.mutants_full
  COMMAND coopcheck score --mutants --tier full --conditions 4 --out ${CMAKE_CURRENT_BINARY_DIR}/mutants_full)
# A software device has a quick tier of its own.
add_test(NAME self.mutants_software COMMAND coopcheck score --mutants --conditions 2 --device reference:lavapipe
  --out ${CMAKE_CURRENT_BINARY_DIR}/mutants_software)
set_tests_properties(self.score self.mutants self.mutants_full self.mutants_software
  PROPERTIES LABELS self RUN_SERIAL TRUE ENVIRONMENT COOPCHECK_PROFILE=all)
