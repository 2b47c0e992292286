# DXC's library has this name, so it is in a folder of its own, where nothing finds it by accident.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(dxcompiler SHARED ${sources})
set_target_properties(dxcompiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kiln-dxc
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kiln-dxc INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(dxcompiler PRIVATE kiln_core)
# The build id is the commit that it reports, by which engines tell compilers apart.
target_link_options(dxcompiler PRIVATE LINKER:--build-id)
if(WIN32)
  set_target_properties(dxcompiler PROPERTIES PREFIX "")
else()
  target_link_options(dxcompiler PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS dxcompiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/kiln-dxc
          RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/kiln-dxc ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/kiln-dxc)
else()
  set_target_properties(dxcompiler PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
