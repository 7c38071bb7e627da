# Each folder is one target, built from every .cpp file in it. Headers are included by their path from the root, but a
# target can see only its own folder and those of the targets that it links, so a wrong dependency does not compile.

# coopcheck_sources(<target> <folder>...) compiles each folder's files as one unit. The headers and their templates cost
# more than any one file does, so that takes a third of the time. Two files of a folder thus cannot have private names
# in common. A source with compile options of its own, or with SKIP_UNITY_BUILD_INCLUSION, stays apart.
function(coopcheck_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    string(REGEX MATCH "([^/]+)/?$" last_step "${folder}")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endforeach()
endfunction()

# coopcheck_library(<name> <folder> [OBJECT] [USES <targets of the interface>...] [PRIVATE <other targets>...])
function(coopcheck_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "OBJECT" "" "USES;PRIVATE")
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  if(arg_OBJECT)
    add_library(coopcheck_${name} OBJECT)
  else()
    add_library(coopcheck_${name} STATIC)
  endif()
  coopcheck_sources(coopcheck_${name} "${folder}")

  file(RELATIVE_PATH relative "${PROJECT_SOURCE_DIR}" "${folder}")
  string(REGEX REPLACE "/$" "" relative "${relative}")
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  cmake_path(GET relative PARENT_PATH parent)
  file(MAKE_DIRECTORY "${view}/${parent}")
  file(CREATE_LINK "${folder}" "${view}/${relative}" SYMBOLIC)
  target_include_directories(coopcheck_${name} PUBLIC "${view}")
  target_link_libraries(coopcheck_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()

# coopcheck_embed(<target> <folder> <glob> <output name>) generates a file for the target to include: for each match, a
# line `{"relative path", R"(content)"},`.
function(coopcheck_embed target folder glob output)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/${glob}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/embedded/${output}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(OUTPUT "${generated}" DEPENDS ${files} "${script}" VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFOLDER=${folder}" "-DGLOB=${glob}" "-DOUTPUT=${generated}" -P "${script}")
  target_sources(${target} PRIVATE "${generated}")
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
