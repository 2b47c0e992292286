# Finds the libraries. A single compile takes about two milliseconds, and each shared library adds a tenth of one or
# more to the start of a process, so the program takes the archives of those that have one.
if(KILN_PINNED)
  list(PREPEND CMAKE_PREFIX_PATH ${KILN_PINNED})
endif()
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(MD REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(CURL REQUIRED libcurl>=7.87) # only its headers: it is loaded when a shared cache is used
pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc)
find_path(SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json REQUIRED)
find_library(UV_FOR_PROGRAM NAMES libuv_a.a libuv.a uv NAMES_PER_DIR HINTS ${UV_LIBRARY_DIRS} REQUIRED)
find_library(INIH_FOR_PROGRAM NAMES libinih.a inih HINTS ${INIH_LIBRARY_DIRS} REQUIRED)
find_library(MD_FOR_PROGRAM NAMES libmd.a md HINTS ${MD_LIBRARY_DIRS} REQUIRED)
find_library(ICONV_LIBRARY iconv) # glibc has it built in, but a prefix such as conda's brings its own, and its header
pkg_check_modules(GLSLANG QUIET spirv)

add_library(kiln_shaderc INTERFACE)
add_library(kiln_spirv_cross INTERFACE)
if(KILN_PINNED)
  pkg_check_modules(SPIRV_CROSS REQUIRED IMPORTED_TARGET spirv-cross-c)
  pkg_check_modules(GLSLANG REQUIRED glslang)
  pkg_check_modules(MATH REQUIRED musl-math)
  target_link_libraries(kiln_shaderc INTERFACE ${SHADERC_LINK_LIBRARIES} ${SPIRV_TOOLS_LINK_LIBRARIES})
  target_link_libraries(kiln_spirv_cross INTERFACE PkgConfig::SPIRV_CROSS)
  set(PINNED_MATH "$<LINK_LIBRARY:WHOLE_ARCHIVE,${MATH_LINK_LIBRARIES}>") # so that it is taken for the system's
  set(SHADERC_ARCHIVE_WORKS ON)
  return()
endif()

# Debian 12's shared shaderc lacks glslang, and crashes when given it. Its archives work. Only a compile tells.
function(kiln_try_shaderc result)

  if(NOT DEFINED ${result})
    try_run(status compiled SOURCES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shaderc_check.c NO_CACHE
            LINK_LIBRARIES ${ARGN} PkgConfig::SPIRV_TOOLS stdc++ m CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${SHADERC_INCLUDE_DIRS}")
    string(COMPARE EQUAL "${status}" 0 works)
    set(${result} ${works} CACHE INTERNAL "")
  endif()
endfunction()

target_include_directories(kiln_shaderc SYSTEM INTERFACE ${SHADERC_INCLUDE_DIRS})
find_library(SHADERC_ARCHIVE libshaderc_combined.a HINTS ${SHADERC_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(SHADERC_ARCHIVE)
  kiln_try_shaderc(SHADERC_ARCHIVE_WORKS ${SHADERC_ARCHIVE} ${GLSLANG_LINK_LIBRARIES})
endif()
if(SHADERC_ARCHIVE_WORKS)
  target_link_libraries(kiln_shaderc INTERFACE ${SHADERC_ARCHIVE} ${GLSLANG_LINK_LIBRARIES})
else()
  kiln_try_shaderc(SHADERC_SHARED_WORKS PkgConfig::SHADERC)
  if(NOT SHADERC_SHARED_WORKS)
    message(FATAL_ERROR "shaderc was found in ${SHADERC_LIBDIR}, but a program linked with it cannot compile a shader")
  endif()
  target_link_libraries(kiln_shaderc INTERFACE PkgConfig::SHADERC)
endif()

# SPIRV-Cross's shared library takes longer to load than a small shader takes to compile.
pkg_check_modules(SPIRV_CROSS REQUIRED spirv-cross-c-shared)
target_include_directories(kiln_spirv_cross SYSTEM INTERFACE ${SPIRV_CROSS_INCLUDE_DIRS})
foreach(part c cpp reflect hlsl msl glsl core)
  find_library(SPIRV_CROSS_${part} spirv-cross-${part} HINTS ${SPIRV_CROSS_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(kiln_spirv_cross INTERFACE ${SPIRV_CROSS_${part}})
endforeach()
