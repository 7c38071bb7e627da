find_package(Threads REQUIRED)
find_package(VulkanHeaders 1.4.341 CONFIG REQUIRED)
find_package(Volk MODULE REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(inja CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(re2 CONFIG REQUIRED)

# conda's libraries need the C++ runtime of their prefix, which may be newer than the compiler's.
find_library(COOPCHECK_CXX_RUNTIME stdc++ PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib NO_DEFAULT_PATH)

# The agent's loader. With its RPATH, the dynamic linker would give every driver the libraries of the loader's prefix.
find_library(COOPCHECK_VULKAN_LOADER vulkan REQUIRED)
set(bundled_loader ${PROJECT_BINARY_DIR}/lib/coopcheck/libvulkan.so.1)
if(NOT EXISTS ${bundled_loader} OR NOT ${bundled_loader} IS_NEWER_THAN ${COOPCHECK_VULKAN_LOADER})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/coopcheck)
  file(COPY_FILE ${COOPCHECK_VULKAN_LOADER} ${bundled_loader})
  file(RPATH_REMOVE FILE ${bundled_loader})
endif()

# conda's loader finds neither the driver nor the layer of its own prefix, so coopcheck names them itself.
find_file(COOPCHECK_BUNDLED_MANIFEST lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
  PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/vulkan/icd.d NO_DEFAULT_PATH DOC "The driver of --device bundled")
find_file(COOPCHECK_LAYER_MANIFEST VkLayer_khronos_validation.json
  PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/vulkan/explicit_layer.d NO_DEFAULT_PATH DOC "The layer of --validate")
if(COOPCHECK_LAYER_MANIFEST)
  # The agent searches no folder of the prefix, so the manifest needs the library's whole path.
  find_library(COOPCHECK_LAYER_LIBRARY VkLayer_khronos_validation REQUIRED)
  file(READ ${COOPCHECK_LAYER_MANIFEST} manifest)
  string(JSON manifest SET "${manifest}" layer library_path "\"${COOPCHECK_LAYER_LIBRARY}\"")
  file(WRITE ${PROJECT_BINARY_DIR}/lib/layers/validation.json "${manifest}")
endif()
