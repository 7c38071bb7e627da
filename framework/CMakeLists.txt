coopcheck_library(model model PRIVATE fmt::fmt)
