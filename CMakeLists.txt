cmake_minimum_required(VERSION 3.25)
project(Kiln VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(KILN_WERROR "Treat compiler warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KILN_WERROR})
add_compile_options(-Wall -Wextra -Wshadow "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_POSIX_C_SOURCE=200809L)

find_package(PkgConfig REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_path(SPIRV_HEADERS spirv/unified1/spirv.core.grammar.json REQUIRED)

set(KILN_GENERATED ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${KILN_GENERATED}/spirv_opcodes.inc
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/spirv_opcodes.py
          ${SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json ${KILN_GENERATED}/spirv_opcodes.inc
  DEPENDS cmake/spirv_opcodes.py ${SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json)

file(GLOB_RECURSE KILN_CORE_SOURCES CONFIGURE_DEPENDS
     src/base/*.c src/preprocess/*.c src/spirv/*.c src/hlsl/*.c src/reflect/*.c)
add_library(kiln_core STATIC ${KILN_CORE_SOURCES} ${KILN_GENERATED}/spirv_opcodes.inc)
target_include_directories(kiln_core PUBLIC src src/include PRIVATE ${KILN_GENERATED})
target_include_directories(kiln_core SYSTEM PUBLIC ${SPIRV_HEADERS} ${XXHASH_INCLUDE_DIRS})
target_link_libraries(kiln_core PUBLIC m)

enable_testing()
add_subdirectory(tests)
