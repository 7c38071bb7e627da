coopcheck_library(case_support support USES coopcheck_model coopcheck_reference PRIVATE fmt::fmt)
coopcheck_library(generator generated USES coopcheck_case_support coopcheck_shader PRIVATE fmt::fmt)
coopcheck_sources(coopcheck_generator generated/flow)
coopcheck_library(conditions conditions USES coopcheck_case_support PRIVATE fmt::fmt)

# Each other folder is a group. Its families register themselves and nothing refers to them, so they are linked as
# objects.
set(case_targets "")
file(GLOB family_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM family_files REPLACE "/.*" "" OUTPUT_VARIABLE groups)
list(REMOVE_DUPLICATES groups)
list(REMOVE_ITEM groups support generated conditions)
foreach(group IN LISTS groups)
  coopcheck_library(cases_${group} ${group} OBJECT PRIVATE coopcheck_case_support fmt::fmt)
  # A family only describes its cases; the heavy loops are in support/ and reference/.
  target_compile_options(coopcheck_cases_${group} PRIVATE $<$<CONFIG:Release>:-O1>)
  list(APPEND case_targets coopcheck_cases_${group})

  # Timed cases need the device to themselves, which ctest's entries do not have.
  if(group STREQUAL throughput)
    continue()
  endif()
  add_test(NAME conformance.${group} WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
    COMMAND coopcheck run --default-device auto --filter ${group}.* --subfolder ${group})
  set_tests_properties(conformance.${group} PROPERTIES LABELS conformance SKIP_RETURN_CODE 77 TIMEOUT 7200)
endforeach()
coopcheck_sources(coopcheck_cases_khr khr/compiler)
target_link_libraries(coopcheck_cases_khr PRIVATE coopcheck_generator coopcheck_shader)
target_link_libraries(coopcheck_cases_khr PRIVATE coopcheck_conditions)
target_link_libraries(coopcheck_cases_nv2 PRIVATE coopcheck_conditions coopcheck_generator coopcheck_shader)
target_link_libraries(coopcheck_cases_nv PRIVATE coopcheck_generator)
# An extension's group repeats cases of the extension that it builds on.
target_link_libraries(coopcheck_cases_nv2 PRIVATE coopcheck_cases_khr)
target_link_libraries(coopcheck_cases_maintenance1 PRIVATE coopcheck_cases_nv2)
target_link_libraries(coopcheck_cases_decode_vector PRIVATE coopcheck_cases_nv2)
set(case_targets ${case_targets} PARENT_SCOPE)
