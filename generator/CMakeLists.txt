coopcheck_library(generator . USES coopcheck_case_support PRIVATE fmt::fmt)
