coopcheck_library(reports . USES coopcheck_files coopcheck_model PRIVATE coopcheck_os fmt::fmt pugixml::pugixml pantor::inja)
coopcheck_sources(coopcheck_reports analysis formats known)
coopcheck_embed(coopcheck_reports ${CMAKE_CURRENT_SOURCE_DIR}/page * page.inc)
coopcheck_embed(coopcheck_reports ${CMAKE_CURRENT_SOURCE_DIR}/baselines *.csv baselines.inc)
coopcheck_embed(coopcheck_reports ${CMAKE_CURRENT_SOURCE_DIR}/devices *.json devices.inc)
coopcheck_embed(coopcheck_reports ${PROJECT_SOURCE_DIR}/docs findings*.md findings.inc)
coopcheck_embed(coopcheck_reports ${PROJECT_SOURCE_DIR}/docs reproducers.md reproducers.inc)
# inja takes long to optimize. With -O0, though, the linker could pick its slow copy of the JSON parser for everyone.
target_compile_options(coopcheck_reports PRIVATE $<$<CONFIG:Release>:-O1>)
