coopcheck_library(reference . USES coopcheck_model PRIVATE Eigen3::Eigen fmt::fmt)
add_subdirectory(driver)
