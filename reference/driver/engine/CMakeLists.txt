coopcheck_library(driver_engine . USES coopcheck_model PRIVATE fmt::fmt)
# Only for the header spirv.hpp11: nothing of glslang is linked.
target_include_directories(coopcheck_driver_engine SYSTEM PRIVATE
  $<TARGET_PROPERTY:glslang::glslang,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(coopcheck_driver_engine PRIVATE SPV_ENABLE_UTILITY_CODE)

coopcheck_sources(coopcheck_driver_engine instructions faults bounds)
# The loops over lanes and over columns are worth vectorizing.
set_property(SOURCE instructions/multiply.cpp machine.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
