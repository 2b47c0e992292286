# find_package(Kiln) gives kiln_add_shaders, the program Kiln::kiln, and the libraries Kiln::runtime and Kiln::library.
if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "Kiln needs CMake 3.20 or later")
  return()
endif()

if(NOT TARGET Kiln::zstd AND NOT WIN32) # there the runtime is a DLL with zstd inside
  find_library(KILN_ZSTD NAMES zstd libzstd.so.1)
  add_library(Kiln::zstd INTERFACE IMPORTED)
  set_target_properties(Kiln::zstd PROPERTIES INTERFACE_LINK_LIBRARIES "${KILN_ZSTD}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KilnShaders.cmake")
