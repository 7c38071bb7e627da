# The recording layer. Like the agent, it shares a process with the driver, so it has its own copy of all that it needs.
include(GenerateExportHeader)
set(framework ${PROJECT_SOURCE_DIR}/framework)
file(GLOB own_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB device_sources CONFIGURE_DEPENDS ${framework}/model/device/*.cpp)
add_library(coopcheck_layer MODULE ${own_sources} ${device_sources} ${framework}/agent/api.cpp
  ${framework}/agent/device_queries.cpp ${framework}/files/advertised.cpp ${framework}/files/json.cpp
  ${framework}/files/recording_files.cpp ${framework}/files/text.cpp)
set_source_files_properties(${own_sources} PROPERTIES UNITY_GROUP layer)
set_source_files_properties(${device_sources} PROPERTIES UNITY_GROUP device)
set_source_files_properties(${framework}/files/advertised.cpp ${framework}/files/json.cpp ${framework}/files/recording_files.cpp ${framework}/files/text.cpp
  PROPERTIES UNITY_GROUP layer)
set_target_properties(coopcheck_layer PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP SKIP_BUILD_RPATH ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON MSVC_RUNTIME_LIBRARY MultiThreaded)
generate_export_header(coopcheck_layer EXPORT_FILE_NAME include/layer/export.h EXPORT_MACRO_NAME COOPCHECK_EXPORT)
target_include_directories(coopcheck_layer PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/include)
target_include_directories(coopcheck_layer SYSTEM PRIVATE ${COOPCHECK_LAYER_HEADERS})
target_compile_definitions(coopcheck_layer PRIVATE FMT_HEADER_ONLY)
target_link_libraries(coopcheck_layer PRIVATE Volk::Volk Threads::Threads)
coopcheck_link_statically(coopcheck_layer)
if(NOT WIN32)
  target_link_options(coopcheck_layer PRIVATE LINKER:--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
if(COOPCHECK_AGENT_FOLDER)
  set_target_properties(coopcheck_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${COOPCHECK_AGENT_FOLDER})
endif()
file(GENERATE OUTPUT $<TARGET_FILE_DIR:coopcheck_layer>/coopcheck_layer.json INPUT manifest.json.in)
