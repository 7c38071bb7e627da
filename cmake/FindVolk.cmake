# Finds the sources of volk, the Vulkan meta-loader, and builds them as Volk::Volk. Set Volk_ROOT to their folder if
# they are not installed. They are compiled here so that they match our Vulkan headers.
#
# No version can be pinned: conda-forge has none, each distribution has only its own, and a build must work without
# GitHub. So the agent takes only Vulkan 1.2 and VK_EXT_debug_utils from volk, and loads every other command itself.
find_path(Volk_SOURCE_FOLDER volk.c HINTS ENV VULKAN_SDK PATH_SUFFIXES include include/volk NO_CMAKE_FIND_ROOT_PATH)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Volk REQUIRED_VARS Volk_SOURCE_FOLDER
  REASON_FAILURE_MESSAGE "Install libvulkan-volk-dev or the Vulkan SDK, or set Volk_ROOT to a checkout of zeux/volk.")

if(Volk_FOUND AND NOT TARGET Volk::Volk)
  add_library(volk STATIC ${Volk_SOURCE_FOLDER}/volk.c)
  set_source_files_properties(${Volk_SOURCE_FOLDER}/volk.c PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -w)
  set_target_properties(volk PROPERTIES MSVC_RUNTIME_LIBRARY MultiThreaded)
  target_include_directories(volk SYSTEM PUBLIC ${Volk_SOURCE_FOLDER} ${COOPCHECK_VULKAN_HEADERS})
  target_link_libraries(volk PUBLIC $<TARGET_NAME_IF_EXISTS:Vulkan::Headers> PRIVATE ${CMAKE_DL_LIBS})
  add_library(Volk::Volk ALIAS volk)
endif()
