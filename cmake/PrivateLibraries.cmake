# Run by `cmake --install` (see Package.cmake). Copies the libraries that coopcheck needs into lib/coopcheck, where the
# driver under test cannot meet them.
#
# A driver shares our process, and may link its own libstdc++ or SPIRV-Tools, older or newer than ours. The dynamic
# linker would hand it our library if the two had one soname, and our functions and data if only the symbols had the
# same names. So both get a prefix, and the driver finds exactly what it would find in a C program.
cmake_policy(VERSION 3.25)
if(NOT patchelf)
  message(FATAL_ERROR "Installing needs patchelf 0.18 or later: install it, and configure again.")
endif()

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH prefix)
set(private "${prefix}/lib/coopcheck")

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# A new, stripped copy, so that installing twice does not rename twice.
function(copy_binary from to)
  file(REMOVE "${to}")
  run("${strip}" --strip-unneeded -o "${to}" "${from}")
  file(CHMOD "${to}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

# Sets `names` to the symbols that a library defines, but for symbol versions (A) and what every library has.
function(defined_symbols library)
  execute_process(COMMAND "${nm}" --dynamic --defined-only --portability "${library}"
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "(@[^ ]*)? ([A-Za-z]) [^\n]*\n" " \\2;" names "${listing}")
  list(FILTER names EXCLUDE REGEX " A$|^(_init|_fini|_end|_edata|__bss_start) ")
  list(TRANSFORM names REPLACE " .$" "")
  set(names ${names} PARENT_SCOPE)
endfunction()

# A process can have only one C library and one unwinder, so those are the system's.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${built_program}" MODULES "${built_driver}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s)\\.so")

file(MAKE_DIRECTORY "${private}")
set(symbols "")
set(needed "")
foreach(library IN LISTS libraries)
  defined_symbols("${library}")
  list(APPEND symbols ${names})
  cmake_path(GET library FILENAME soname)
  list(APPEND needed --replace-needed ${soname} coopcheck-${soname})
endforeach()
list(REMOVE_DUPLICATES symbols)
list(TRANSFORM symbols REPLACE "^.+$" "\\0 coopcheck_\\0\n")
set(renames "${private}/renames.tmp")
file(WRITE "${renames}" ${symbols})

function(install_privately from to runpath)
  message(STATUS "Installing privately: ${to}")
  copy_binary("${from}" "${to}")
  run("${patchelf}" --rename-dynamic-symbols "${renames}" "${to}")
  run("${patchelf}" ${needed} --set-rpath "${runpath}" ${ARGN} "${to}")
endfunction()

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME soname)
  install_privately("${library}" "${private}/coopcheck-${soname}" "$ORIGIN" --set-soname coopcheck-${soname})
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/lib/coopcheck/coopcheck-${soname}")
endforeach()
cmake_path(GET built_driver FILENAME driver)
install_privately("${built_program}" "${prefix}/bin/coopcheck" "$ORIGIN/../lib/coopcheck")
install_privately("${built_driver}" "${prefix}/lib/${driver}" "$ORIGIN/coopcheck")
file(REMOVE "${renames}")

# The Vulkan loader keeps its name, since a layer that links it must get the one that is running. It is plain C, and
# is opened with its symbols kept local.
copy_binary("${loader}" "${private}/libvulkan.so.1")
run("${patchelf}" --remove-rpath "${private}/libvulkan.so.1")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/lib/coopcheck/libvulkan.so.1")
