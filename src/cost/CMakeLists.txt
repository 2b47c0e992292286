file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(kiln PRIVATE ${sources})
add_subdirectory(report)

# Only the headers, which are the same for every system: the loader is opened at run time. They are copied because the
# folder that they are in would give a cross-compiler the host's C library too.
find_path(VULKAN_HEADERS vulkan/vulkan_core.h PATHS /usr/include REQUIRED)
file(GLOB headers LIST_DIRECTORIES true ${VULKAN_HEADERS}/vk_video)
file(COPY ${VULKAN_HEADERS}/vulkan ${headers} DESTINATION ${PROJECT_BINARY_DIR}/vulkan-headers FILES_MATCHING PATTERN *.h)
target_include_directories(kiln SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/vulkan-headers)
