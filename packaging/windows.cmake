# What only the package for Windows has.
file(COPY ${KILN_PINNED}/lib/libcurl.dll DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
install(PROGRAMS ${KILN_PINNED}/lib/libcurl.dll TYPE BIN)
install(FILES kiln.ps1 DESTINATION ${data}/kiln)
# mingw-w64's C runtime and threads are inside the program and the DLLs.
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION ${data}/doc/kiln/licenses/mingw-w64)
set(CPACK_GENERATOR ZIP)
