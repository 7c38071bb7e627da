coopcheck_library(device model/device)
coopcheck_library(protocol protocol USES coopcheck_device)
coopcheck_library(agent agent USES coopcheck_protocol Volk::Volk PRIVATE Threads::Threads)
# A test replaces one of its functions while linking.
set_property(SOURCE agent/device_queries.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
coopcheck_agent(coopcheck-agent)
target_link_libraries(coopcheck-agent PRIVATE coopcheck_agent)

# All that follows is the host's.
coopcheck_library(model model USES coopcheck_device $<$<BOOL:${COOPCHECK_CXX_RUNTIME}>:${COOPCHECK_CXX_RUNTIME}>
  PRIVATE fmt::fmt)
coopcheck_library(os os PRIVATE coopcheck_model fmt::fmt Threads::Threads)
coopcheck_library(files files USES coopcheck_model PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
coopcheck_library(judge judge USES coopcheck_model PRIVATE fmt::fmt)

coopcheck_library(shader shader USES coopcheck_model
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt re2::re2
    fmt::fmt)
coopcheck_sources(coopcheck_shader shader/rewrite)
coopcheck_embed(coopcheck_shader ${PROJECT_SOURCE_DIR}/shaders * shaders.inc)
# The manual's example has shaders of its own.
set_property(SOURCE shader/embedded.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

coopcheck_library(select select USES coopcheck_model PRIVATE coopcheck_files coopcheck_os re2::re2 fmt::fmt)
coopcheck_library(bundle bundle
  USES coopcheck_shader coopcheck_files PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
coopcheck_library(export export
  USES coopcheck_bundle PRIVATE coopcheck_files coopcheck_shader Vulkan::Headers fmt::fmt)
coopcheck_embed(coopcheck_export ${CMAKE_CURRENT_SOURCE_DIR}/export program.c program.inc)

coopcheck_library(runner runner USES coopcheck_select coopcheck_bundle coopcheck_os coopcheck_protocol coopcheck_shader
  coopcheck_files PRIVATE coopcheck_judge coopcheck_agent re2::re2 fmt::fmt)
target_compile_definitions(coopcheck_runner PRIVATE COOPCHECK_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}"
  COOPCHECK_BUNDLED_MANIFEST="${COOPCHECK_BUNDLED_MANIFEST}"
  COOPCHECK_BUNDLED_BASELINE="${PROJECT_SOURCE_DIR}/reports/baselines/lavapipe.csv")
