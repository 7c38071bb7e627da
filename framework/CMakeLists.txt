coopcheck_library(model model PRIVATE fmt::fmt)
coopcheck_library(files files USES coopcheck_model PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
coopcheck_library(judge judge USES coopcheck_model PRIVATE coopcheck_reference fmt::fmt)
coopcheck_library(vulkan vulkan USES coopcheck_model Volk::Volk PRIVATE fmt::fmt)

coopcheck_library(shader shader USES coopcheck_model
  PRIVATE coopcheck_reference glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt fmt::fmt)
coopcheck_embed(coopcheck_shader ${PROJECT_SOURCE_DIR}/shaders * shaders.inc)

coopcheck_library(run run USES coopcheck_model
  PRIVATE coopcheck_files coopcheck_judge coopcheck_shader coopcheck_vulkan re2::re2 reproc fmt::fmt Threads::Threads)
set_property(SOURCE run/driver_source.cpp PROPERTY COMPILE_DEFINITIONS
  COOPCHECK_BUNDLED_MANIFEST="${COOPCHECK_BUNDLED_MANIFEST}"
  COOPCHECK_BUNDLED_BASELINE="${PROJECT_SOURCE_DIR}/reports/baselines/lavapipe.csv"
  COOPCHECK_LAYER_FOLDER="${COOPCHECK_LAYER_FOLDER}")

coopcheck_library(score score
  USES coopcheck_model PRIVATE coopcheck_run coopcheck_files coopcheck_driver_engine reproc fmt::fmt Threads::Threads)

coopcheck_library(cli cli OBJECT
  PRIVATE coopcheck_run coopcheck_score coopcheck_files coopcheck_reports CLI11::CLI11 GTest::gtest fmt::fmt)
target_link_libraries(coopcheck_cli PRIVATE coopcheck_generator coopcheck_shader)
target_compile_definitions(coopcheck_cli PRIVATE COOPCHECK_VERSION="${PROJECT_VERSION}")
# CLI11 takes long to optimize, and runs once.
set_property(SOURCE cli/main.cpp PROPERTY COMPILE_OPTIONS -O0)
