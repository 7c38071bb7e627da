coopcheck_library(model model PRIVATE fmt::fmt)
coopcheck_library(files files USES coopcheck_model PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
