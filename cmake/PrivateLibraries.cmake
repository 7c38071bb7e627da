# Run by `cmake --install` (see Package.cmake). Copies the libraries that the host and the reference driver need into
# lib/coopcheck. The agent needs none of them, and searches no such folder.
cmake_policy(VERSION 3.25)
if(NOT patchelf)
  message(FATAL_ERROR "Installing needs patchelf: install it, and configure again.")
endif()

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH prefix)

function(install_stripped from to runpath)
  message(STATUS "Installing: ${prefix}/${to}")
  file(REMOVE "${prefix}/${to}")
  execute_process(COMMAND "${strip}" --strip-unneeded -o "${prefix}/${to}" "${from}" COMMAND_ERROR_IS_FATAL ANY)
  if(runpath)
    execute_process(COMMAND "${patchelf}" --set-rpath "${runpath}" "${prefix}/${to}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${CMAKE_INSTALL_PREFIX}/${to}" PARENT_SCOPE)
endfunction()

# A process can have only one C library and one unwinder, so those are the system's.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${built_program}" MODULES "${built_driver}"
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s)\\.so")

file(MAKE_DIRECTORY "${prefix}/bin" "${prefix}/lib/coopcheck")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME soname)
  install_stripped("${library}" lib/coopcheck/${soname} "$ORIGIN")
endforeach()
cmake_path(GET built_driver FILENAME driver)
install_stripped("${built_program}" bin/coopcheck "$ORIGIN/../lib/coopcheck")
install_stripped("${built_agent}" bin/coopcheck-agent "")
install_stripped("${built_driver}" lib/${driver} "$ORIGIN/coopcheck")
cmake_path(GET built_layer FILENAME layer)
install_stripped("${built_layer}" lib/${layer} "")
install_stripped("${loader}" lib/coopcheck/libvulkan.so.1 "")
