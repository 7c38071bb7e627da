# coopcheck_tests(<folder> <targets to link>...): one program and one ctest entry for each folder of tests.
function(coopcheck_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Tests run briefly and are many, so their build time counts for more than their speed.
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_test(NAME self.${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(self.${folder} PROPERTIES LABELS self ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

coopcheck_tests(reference coopcheck_reference rapidcheck)
coopcheck_tests(files coopcheck_files rapidcheck)
coopcheck_tests(reports coopcheck_reports pugixml::pugixml)
