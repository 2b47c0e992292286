# Kiln gets the client. LLVM itself goes into a program of its own, which is built only if LLVM is there.
option(KILN_LLVM "Build kiln-llvm, for LLVM IR, if LLVM 22 is installed" ON)
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config)
set(has_llvm 0)
if(KILN_LLVM AND LLVM_CONFIG AND NOT WIN32)
  # Linked in, LLVM starts in a quarter of the time that its shared library takes to load.
  execute_process(COMMAND ${LLVM_CONFIG} --version --includedir --link-static --libfiles passes spirv irreader
                  OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  string(REGEX MATCH "^22\\.[^\n]*\n([^\n]+)\n([^\n]+)$" fits "${answers}")
  if(fits AND EXISTS "${CMAKE_MATCH_1}/llvm-c/Core.h")
    set(has_llvm 1)
    set(headers ${CMAKE_MATCH_1})
    separate_arguments(archives UNIX_COMMAND "${CMAKE_MATCH_2}")
  endif()
endif()

add_library(kiln_llvm_client OBJECT client.c request.c)
target_include_directories(kiln_llvm_client PRIVATE $<TARGET_PROPERTY:kiln_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(kiln_llvm_client PRIVATE KILN_HAS_LLVM=${has_llvm})
target_sources(kiln_core PRIVATE $<TARGET_OBJECTS:kiln_llvm_client>)

if(NOT has_llvm)
  message(STATUS "Building without LLVM IR, which needs LLVM 22")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS lift/*.c generate/*.c dxil/*.c)
add_executable(kiln-llvm main.c address.c aggregates.c ir.c ${sources})
target_include_directories(kiln-llvm SYSTEM PRIVATE ${headers})
target_link_libraries(kiln-llvm PRIVATE kiln_core ${archives} z zstd)
target_link_options(kiln-llvm PRIVATE LINKER:--build-id LINKER:--as-needed LINKER:--gc-sections ${KILN_QUICK_START})
set_target_properties(kiln-llvm PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
