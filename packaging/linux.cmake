# What only the packages for Linux have.
file(RELATIVE_PATH way_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
foreach(name kiln kiln-runtime)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

add_custom_command(OUTPUT kiln.1 COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual_page.py
                   $<TARGET_FILE:kiln> kiln.1 DEPENDS kiln manual_page.py)
add_custom_target(manual_page ALL DEPENDS kiln.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES kiln.bash DESTINATION ${data}/bash-completion/completions RENAME kiln)
install(FILES kiln.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _kiln)
install(FILES kiln.fish DESTINATION ${data}/fish/vendor_completions.d)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
# dpkg-shlibdeps would miss libcurl, which is loaded on demand.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" libc "${libc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${libc}), libstdc++6, zlib1g, libcurl4, libzstd-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1, mesa-vulkan-drivers") # for kiln cost
if(NOT KILN_PINNED)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libuv1, libmd0")
endif()
