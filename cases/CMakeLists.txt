coopcheck_library(case_support support USES coopcheck_model coopcheck_reference PRIVATE fmt::fmt)
