# The agent alone, for another machine. It needs a compiler, volk and the Vulkan headers.
find_package(Threads REQUIRED)
find_path(COOPCHECK_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_package(Volk MODULE REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS framework/model/device/*.cpp framework/protocol/*.cpp framework/agent/*.cpp)
coopcheck_agent(agent ${sources})
target_include_directories(agent PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(agent PRIVATE Volk::Volk Threads::Threads)
target_link_options(agent PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-s>)
if(COOPCHECK_AGENT_FOLDER)
  set_target_properties(agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${COOPCHECK_AGENT_FOLDER})
endif()

# The recording layer also needs the headers of nlohmann/json, fmt and xxHash.
find_path(COOPCHECK_LAYER_HEADERS xxhash.h HINTS ${COOPCHECK_VULKAN_HEADERS} NO_CMAKE_FIND_ROOT_PATH)
if(EXISTS ${COOPCHECK_LAYER_HEADERS}/nlohmann/json.hpp AND EXISTS ${COOPCHECK_LAYER_HEADERS}/fmt/format.h)
  add_subdirectory(layer)
endif()
