# The agent shares its process with the driver, so it brings no library that could take the place of the driver's own.
function(coopcheck_agent name)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/framework/agent/main/main.cpp ${ARGN})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME coopcheck-agent MSVC_RUNTIME_LIBRARY MultiThreaded)
  # Drivers' compilers expect the 8 MiB of stack that Linux gives a thread.
  if(MSVC)
    target_link_options(${name} PRIVATE /STACK:8388608)
  elseif(WIN32)
    target_link_options(${name} PRIVATE -static LINKER:--stack,8388608,--gc-sections)
  elseif(ANDROID)
    target_link_options(${name} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL,--gc-sections)
  else()
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL,--gc-sections,--as-needed)
  endif()
  # Android 15 may have pages of 16 KiB, and an Arm server of 64. A program does not start on larger ones than its own.
  if(NOT WIN32)
    target_link_options(${name} PRIVATE LINKER:-z,max-page-size=65536)
  endif()
endfunction()
