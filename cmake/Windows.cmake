# What the build with mingw-w64 sets for every target.
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOUSER NOMINMAX NOSERVICE NOMCX NOIME)
# No DLL of the compiler's is needed, and the stack is as large as on Linux.
add_link_options(-static LINKER:--stack,0x800000)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The names that Microsoft's linker looks for. mingw-w64's finds them too.
set(CMAKE_IMPORT_LIBRARY_PREFIX "")
set(CMAKE_IMPORT_LIBRARY_SUFFIX .lib)
set(KILN_EXPORTS LINKER:--export-all-symbols) # of those that the version script leaves
# For libuv and the platform layer. They come last, since some have functions with the names of libmd's.
foreach(language C CXX)
  string(APPEND CMAKE_${language}_STANDARD_LIBRARIES " -lntdll -lpsapi -liphlpapi -luserenv -lws2_32 -ldbghelp")
endforeach()
