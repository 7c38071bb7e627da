add_subdirectory(engine)

coopcheck_library(driver_icd icd OBJECT
  PRIVATE coopcheck_driver_engine coopcheck_files coopcheck_model Vulkan::Headers fmt::fmt)
target_compile_definitions(coopcheck_driver_icd PRIVATE VK_NO_PROTOTYPES COOPCHECK_VERSION="${PROJECT_VERSION}")
coopcheck_embed(coopcheck_driver_icd ${CMAKE_CURRENT_SOURCE_DIR}/profiles *.json profiles.inc)
coopcheck_embed(coopcheck_driver_icd ${PROJECT_SOURCE_DIR}/reports/devices *.json recorded.inc)

add_library(coopcheck_reference_icd MODULE)
target_link_libraries(coopcheck_reference_icd PRIVATE coopcheck_driver_icd)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/icd/exports.map)
# It uses nothing of glslang or SPIRV-Tools, and must not bring them into an application.
target_link_options(coopcheck_reference_icd PRIVATE LINKER:--version-script=${exports},--no-undefined,--as-needed)
set_target_properties(coopcheck_reference_icd PROPERTIES LINK_DEPENDS ${exports})
file(GENERATE OUTPUT ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/coopcheck_reference_icd.json INPUT icd/manifest.json.in)
