coopcheck_library(reports . USES coopcheck_files coopcheck_model PRIVATE coopcheck_os fmt::fmt pugixml::pugixml pantor::inja)
file(GLOB sources CONFIGURE_DEPENDS analysis/*.cpp formats/*.cpp)
target_sources(coopcheck_reports PRIVATE ${sources})
coopcheck_embed(coopcheck_reports ${CMAKE_CURRENT_SOURCE_DIR}/page * page.inc)
# inja takes long to optimize. With -O0, though, the linker could pick its slow copy of the JSON parser for everyone.
set_property(SOURCE formats/matrix_html.cpp formats/page_data.cpp
  PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
