# What the build with mingw-w64 sets for every target.
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOUSER NOMINMAX NOSERVICE NOMCX NOIME)
# windows.h would bring in every intrinsic of x86, and reading those takes longer than compiling most files.
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_X86INTRIN_H_INCLUDED>)
# No DLL of the compiler's is needed, and the stack is as large as on Linux. Wine maps a file that is aligned to
# pages, and copies any other.
add_link_options(-static LINKER:--stack,0x800000,--file-alignment,0x1000)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The names that Microsoft's linker looks for. mingw-w64's finds them too.
set(CMAKE_IMPORT_LIBRARY_PREFIX "")
set(CMAKE_IMPORT_LIBRARY_SUFFIX .lib)
set(KILN_EXPORTS LINKER:--export-all-symbols) # of those that the version script leaves

# src/platform/windows_host.c tells why.
foreach(name uv__signals_init uv__console_init uv__init_detect_system_wakeup __imp_SetErrorMode)
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--wrap=${name},--undefined=__wrap_${name}")
endforeach()

# libuv names these functions, and Kiln never has it call them. Loading their DLLs would double the cost of a start.
function(kiln_load_on_demand dll)
  set(stem ${PROJECT_BINARY_DIR}/on_demand_${dll})
  list(JOIN ARGN "\n" names)
  file(WRITE ${stem}.def "LIBRARY ${dll}.dll\nEXPORTS\n${names}\n")
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${stem}.def -y ${stem}.a WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
  set(on_demand "${on_demand} \"${stem}.a\"" PARENT_SCOPE)
endfunction()
kiln_load_on_demand(user32 DispatchMessageA GetMessageA MapVirtualKeyW TranslateMessage)
kiln_load_on_demand(shell32 SHGetKnownFolderPath)
kiln_load_on_demand(ole32 CoTaskMemFree)
kiln_load_on_demand(dbghelp MiniDumpWriteDump SymGetOptions SymSetOptions)
kiln_load_on_demand(iphlpapi GetAdaptersAddresses)
kiln_load_on_demand(userenv GetUserProfileDirectoryW)

# The system's libraries come last, since some have functions with the names of libmd's.
foreach(language C CXX)
  set(CMAKE_${language}_STANDARD_LIBRARIES "${on_demand} ${CMAKE_${language}_STANDARD_LIBRARIES} -lntdll -lpsapi -lws2_32")
endforeach()
