# DXIL's containers and root signatures need no LLVM, so they are part of the core.
pkg_check_modules(MD REQUIRED IMPORTED_TARGET GLOBAL libmd)
find_library(MD_FOR_PROGRAM NAMES libmd.a md HINTS ${MD_LIBRARY_DIRS} REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(kiln_core PRIVATE ${sources})
target_include_directories(kiln_core SYSTEM PRIVATE ${MD_INCLUDE_DIRS})
target_link_libraries(kiln_core INTERFACE "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${MD_FOR_PROGRAM},PkgConfig::MD>")
