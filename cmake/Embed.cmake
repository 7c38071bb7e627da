# The script behind coopcheck_embed, in Targets.cmake.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/${GLOB}")
set(table "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" content)
  string(APPEND table "{\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${table}")
