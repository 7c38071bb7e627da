coopcheck_library(reports . USES coopcheck_files coopcheck_model PRIVATE fmt::fmt pugixml::pugixml pantor::inja)
coopcheck_embed(coopcheck_reports ${CMAKE_CURRENT_SOURCE_DIR}/page * page.inc)
# inja takes long to optimize, and the page's size does not grow with the number of cases.
set_property(SOURCE matrix_html.cpp PROPERTY COMPILE_OPTIONS -O0)
