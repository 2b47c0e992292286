# What `cmake --install` lays out, and `cpack` puts into a .deb and an archive, or a zip. No installed file names the prefix.
include(CMakePackageConfigHelpers)

set_target_properties(libkiln PROPERTIES EXPORT_NAME library)
set(runtime kiln_runtime)
if(WIN32)
  set(runtime kiln_runtime_dll)
endif()
set_target_properties(${runtime} PROPERTIES EXPORT_NAME runtime)
install(TARGETS kiln libkiln ${runtime} EXPORT KilnTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET kiln-llvm)
  install(TARGETS kiln-llvm)
endif()
install(DIRECTORY ../src/include/kiln TYPE INCLUDE)

set(data ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY ../src/runtime DESTINATION ${data}/kiln FILES_MATCHING PATTERN *.c PATTERN *.h)
install(FILES ../config/reflection.schema.json ../config/vscode-tasks.json ../editors/neovim/kiln.lua
        DESTINATION ${data}/kiln)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${data}/doc/kiln)
install(DIRECTORY ../docs DESTINATION ${data}/doc/kiln)
if(KILN_PINNED)
  install(DIRECTORY ${KILN_PINNED}/licenses DESTINATION ${data}/doc/kiln)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Kiln)
write_basic_package_version_file(KilnConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT KilnTargets NAMESPACE Kiln:: DESTINATION ${package})
install(FILES KilnConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/KilnConfigVersion.cmake ../rules/KilnShaders.cmake
        DESTINATION ${package})

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
include(${system}.cmake)

set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "incremental shader pipeline for games")
set(CPACK_PACKAGE_DESCRIPTION "Builds HLSL and GLSL, with their permutations, into SPIR-V, DXIL, MSL and ESSL.")
set(CPACK_PACKAGE_FILE_NAME kiln-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_SOURCE_GENERATOR TGZ)
include(CPack)
