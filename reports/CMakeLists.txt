coopcheck_library(reports . USES coopcheck_files coopcheck_model PRIVATE fmt::fmt pugixml::pugixml)
