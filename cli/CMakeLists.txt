coopcheck_library(run run USES coopcheck_runner coopcheck_reports PRIVATE coopcheck_files GTest::gtest fmt::fmt)
target_compile_definitions(coopcheck_run PRIVATE COOPCHECK_VERSION="${PROJECT_VERSION}")
coopcheck_library(inspect inspect USES coopcheck_runner
  PRIVATE coopcheck_run coopcheck_check coopcheck_export coopcheck_files fmt::fmt)
coopcheck_library(score score
  USES coopcheck_runner coopcheck_driver_engine PRIVATE coopcheck_run coopcheck_judge fmt::fmt)
coopcheck_library(check check USES coopcheck_runner coopcheck_driver_engine
  PRIVATE coopcheck_run coopcheck_case_support coopcheck_files coopcheck_judge re2::re2 fmt::fmt)

coopcheck_library(record record USES coopcheck_check PRIVATE coopcheck_run coopcheck_judge nlohmann_json::nlohmann_json fmt::fmt)
coopcheck_library(reduce reduce USES coopcheck_runner PRIVATE coopcheck_check coopcheck_run re2::re2 fmt::fmt)
coopcheck_library(fuzz fuzz USES coopcheck_runner coopcheck_generator PRIVATE coopcheck_run fmt::fmt)
coopcheck_library(cli . OBJECT PRIVATE coopcheck_record coopcheck_reduce coopcheck_check coopcheck_run coopcheck_score coopcheck_fuzz
  coopcheck_inspect coopcheck_files CLI11::CLI11 fmt::fmt)
target_compile_definitions(coopcheck_cli PRIVATE COOPCHECK_VERSION="${PROJECT_VERSION}")
# CLI11 takes long to optimize, and runs once.
target_compile_options(coopcheck_cli PRIVATE -O0)
