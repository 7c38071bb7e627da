# Run by `cmake --install`, after PrivateLibraries.cmake. Copies the licence of each library that the package holds, or
# that is compiled into it, to share/coopcheck/licenses. conda keeps the texts with its unpacked packages.
set(licences "${prefix}/share/coopcheck/licenses")

function(install_licence name)
  foreach(file IN LISTS ARGN)
    if(EXISTS "${file}")
      file(INSTALL "${file}" DESTINATION "${licences}/${name}" FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
  if(NOT EXISTS "${licences}/${name}")
    message(WARNING "No licence text was found for ${name}. Add it to ${licences} before you pass the package on.")
  endif()
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

foreach(name cli11 eigen fmt glslang gtest inja libabseil libre2-11 libstdcxx libvulkan-headers libvulkan-loader
    nlohmann_json pugixml spirv-tools xxhash)
  set(texts "")
  file(GLOB records "${dependencies}/conda-meta/${name}-[0-9]*.json")
  foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(JSON unpacked GET "${json}" extracted_package_dir)
    file(GLOB_RECURSE texts "${unpacked}/info/licenses/*" "${unpacked}/share/licenses/*")
  endforeach()
  # conda has only the exception that the C++ runtime makes to its licence.
  if(name STREQUAL libstdcxx)
    list(APPEND texts /usr/share/common-licenses/GPL-3)
  endif()
  install_licence(${name} ${texts})
endforeach()

# volk's licence is the last comment of its header.
file(READ "${volk_header}" header)
string(FIND "${header}" "/**" start REVERSE)
string(SUBSTRING "${header}" ${start} -1 text)
file(WRITE "${licences}/volk/LICENSE" "${text}")

if(EXISTS "${prefix}/lib/coopcheck/agents/windows-x86_64")
  install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
endif()
