# What a game links. The sources need no configuration, so a game may also add them to its own build.
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kiln_runtime STATIC ${sources})
set_target_properties(kiln_runtime PROPERTIES C_STANDARD 99 ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_options(kiln_runtime PRIVATE -Wpedantic)
target_include_directories(kiln_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
target_include_directories(kiln_runtime SYSTEM PUBLIC "$<BUILD_INTERFACE:${XXHASH_INCLUDE_DIRS};${ZSTD_INCLUDE_DIRS}>")
find_library(ZSTD_FOR_PROGRAM NAMES libzstd.a zstd HINTS ${ZSTD_LIBRARY_DIRS} REQUIRED)
target_link_libraries(kiln_runtime PUBLIC $<BUILD_INTERFACE:${ZSTD_FOR_PROGRAM}> $<INSTALL_INTERFACE:Kiln::zstd>)

# Microsoft's linker cannot use mingw-w64's archives, so on Windows games get a DLL, which has zstd inside.
if(WIN32)
  target_link_libraries(kiln_runtime PUBLIC ws2_32)
  add_library(kiln_runtime_dll SHARED ${sources})
  set_target_properties(kiln_runtime_dll PROPERTIES OUTPUT_NAME kiln_runtime PREFIX "")
  target_link_libraries(kiln_runtime_dll PRIVATE kiln_runtime)
  target_link_options(kiln_runtime_dll PRIVATE ${KILN_EXPORTS})
endif()
