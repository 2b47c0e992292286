cmake_minimum_required(VERSION 3.25)
project(Kiln VERSION 0.2.0 LANGUAGES C CXX)

if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-O2) # a game's debug build should not wait for its shaders
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(KILN_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined")
option(KILN_VERIFY "Check the module between the passes, as a build with sanitizers does anyway" OFF)
set(KILN_PINNED "" CACHE PATH "The prefix that packaging/libraries/build.sh printed, to build with those libraries")
option(KILN_TESTS "Build the tests and the examples" ON)
option(KILN_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KILN_WERROR})
add_compile_options(-Wall -Wextra -Wshadow "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_POSIX_C_SOURCE=200809L KILN_VERSION="${PROJECT_VERSION}")
if(WIN32)
  include(cmake/Windows.cmake)
endif()
if(KILN_SANITIZE)
  add_compile_options(-fsanitize=${KILN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KILN_SANITIZE})
  add_compile_definitions(XXH_NO_INLINE_HINTS=1) # GCC cannot honour them at -Og
endif()

include(GNUInstallDirs)
include(cmake/Embed.cmake)
include(cmake/Libraries.cmake)

set(KILN_GENERATED ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${KILN_GENERATED}/spirv_opcodes.inc
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/spirv_opcodes.py
          ${SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json ${KILN_GENERATED}/spirv_opcodes.inc
  DEPENDS cmake/spirv_opcodes.py ${SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json)

file(GLOB_RECURSE KILN_CORE_SOURCES CONFIGURE_DEPENDS
     src/platform/*.c src/platform/*.cpp src/base/*.c src/preprocess/*.c src/ir/*.c src/spirv/*.c src/spirv/*.cpp
     src/hlsl/*.c src/glsl/*.c src/reflect/*.c src/cross/*.c src/dxil/*.c src/compile/*.c)
if(WIN32)
  list(FILTER KILN_CORE_SOURCES EXCLUDE REGEX "/platform/linux[^/]*$")
else()
  list(FILTER KILN_CORE_SOURCES EXCLUDE REGEX "/platform/windows[^/]*$")
endif()
add_library(kiln_core STATIC ${KILN_CORE_SOURCES} ${KILN_GENERATED}/spirv_opcodes.inc)
include(cmake/Release.cmake)
if(KILN_SANITIZE)
  set(KILN_VERIFY ON)
endif()
set_source_files_properties(src/ir/passes/passes.c PROPERTIES COMPILE_DEFINITIONS KILN_VERIFY=$<BOOL:${KILN_VERIFY}>)
target_include_directories(kiln_core PUBLIC src src/include PRIVATE ${KILN_GENERATED})
target_include_directories(kiln_core SYSTEM PUBLIC ${SPIRV_HEADERS} ${XXHASH_INCLUDE_DIRS} ${UV_INCLUDE_DIRS})
target_link_libraries(kiln_core PUBLIC kiln_shaderc kiln_spirv_cross PkgConfig::SPIRV_TOOLS Threads::Threads ${CMAKE_DL_LIBS}
                      ${PINNED_MATH} m
                      INTERFACE "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${UV_FOR_PROGRAM},PkgConfig::UV>")
if(ICONV_LIBRARY)
  target_link_libraries(kiln_core PUBLIC ${ICONV_LIBRARY})
endif()

# libkiln exports kiln_* and nothing else, not even the libraries that are inside it.
list(APPEND KILN_EXPORTS LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(libkiln SHARED src/compile/library.c)
set_target_properties(libkiln PROPERTIES OUTPUT_NAME kiln VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(libkiln PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
target_link_libraries(libkiln PRIVATE kiln_core)
target_link_options(libkiln PRIVATE ${KILN_EXPORTS})

file(GLOB_RECURSE KILN_PROGRAM_SOURCES CONFIGURE_DEPENDS src/project/*.c src/init/*.c src/pipeline/*.c src/cli/*.c)
add_executable(kiln ${KILN_PROGRAM_SOURCES})
kiln_embed(config/builtin.ini)
kiln_embed(rules/kiln.ninja)
target_include_directories(kiln PRIVATE ${KILN_GENERATED})
target_include_directories(kiln SYSTEM PRIVATE ${INIH_INCLUDE_DIRS} ${MD_INCLUDE_DIRS} ${CURL_INCLUDE_DIRS})
set_source_files_properties(src/cli/version.c PROPERTIES COMPILE_DEFINITIONS
  "SHADERC_VERSION=\"${SHADERC_VERSION}\";SPIRV_TOOLS_VERSION=\"${SPIRV_TOOLS_VERSION}\";SPIRV_CROSS_VERSION=\"${SPIRV_CROSS_VERSION}\"")
target_link_libraries(kiln PRIVATE kiln_core ${INIH_FOR_PROGRAM} ${MD_FOR_PROGRAM})
# The build id tells the cache which Kiln made an entry.
target_link_options(kiln PRIVATE LINKER:--build-id LINKER:--as-needed)
# Loading and relocating would otherwise take longer than compiling a small shader.
set(KILN_QUICK_START -static-libstdc++ -static-libgcc -no-pie)
if(KILN_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # A library that the program loads, as it does DXC's, then gets the sanitizer's functions from the program.
  list(APPEND KILN_QUICK_START -static-libasan -static-libubsan LINKER:--export-dynamic-symbol=__*san_*)
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -static-libasan")
  string(APPEND CMAKE_MODULE_LINKER_FLAGS " -static-libasan")
elseif(KILN_SANITIZE)
  set(KILN_QUICK_START)
endif()
if(SHADERC_ARCHIVE_WORKS AND NOT WIN32)
  target_link_options(kiln PRIVATE ${KILN_QUICK_START})
endif()

set_target_properties(kiln libkiln PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# A part with a CMakeLists.txt of its own adds its targets.
function(kiln_add_parts)
  file(GLOB parts CONFIGURE_DEPENDS ${ARGN})
  foreach(part ${parts})
    get_filename_component(folder ${part} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

kiln_add_parts(src/*/CMakeLists.txt)

# The names that an installed Kiln has too.
add_executable(Kiln::kiln ALIAS kiln)
add_library(Kiln::library ALIAS libkiln)
add_library(Kiln::runtime ALIAS kiln_runtime)
include(rules/KilnShaders.cmake)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  kiln_add_parts(packaging/CMakeLists.txt)
  if(KILN_TESTS AND WIN32)
    add_subdirectory(tests/windows)
  elseif(KILN_TESTS)
    kiln_add_parts(examples/*/CMakeLists.txt tests/CMakeLists.txt)
  endif()
elseif(TARGET kiln-llvm) # nothing links it, so it might not be built
  add_dependencies(kiln kiln-llvm)
  add_dependencies(libkiln kiln-llvm)
endif()
