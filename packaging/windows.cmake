# What only the package for Windows has.
file(COPY ${KILN_PINNED}/lib/libcurl.dll DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
install(PROGRAMS ${KILN_PINNED}/lib/libcurl.dll TYPE BIN)
install(FILES kiln.ps1 DESTINATION ${data}/kiln)
set(CPACK_GENERATOR ZIP)
