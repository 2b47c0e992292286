# The tests that run under Wine. Python stays on Linux, and finds each program as a script in wine/ that starts it.
if(NOT WIN32)
  return()
endif()
find_program(WINE NAMES wine64 wine PATHS /usr/lib/wine)
find_program(WINESERVER NAMES wineserver64 wineserver PATHS /usr/lib/wine)
if(NOT WINE OR NOT WINESERVER)
  message(STATUS "Wine is missing, so there are no tests")
  unset(WINE CACHE)
  return()
endif()
set(scripts ${PROJECT_BINARY_DIR}/wine)
set(settings "export WINEPREFIX='${scripts}/prefix' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8")

# Wine needs some fixed addresses, and now and then fails to start because Linux has put its heap there.
find_program(SETARCH setarch REQUIRED)
set(run "exec '${SETARCH}' -R '${WINE}'")

function(kiln_add_script path text)
  file(GENERATE OUTPUT ${scripts}/${path} CONTENT "#!/bin/sh\n${settings}\n${text}\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

function(kiln_add_wine_program path library)
  get_filename_component(name ${path} NAME)
  add_executable(${name} ../${path}.c)
  target_include_directories(${name} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE ${library})
  kiln_add_script(tests/${path} "${run} '$<TARGET_FILE:${name}>' \"$@\"")
endfunction()

function(kiln_add_wine_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED wine TIMEOUT 600 ENVIRONMENT "KILN=${scripts}/bin/kiln")
endfunction()

# Wine's own processes would otherwise start and end with each program, and hold its pipes open.
kiln_add_script(start "mkdir -p \"$WINEPREFIX\" && cd / && exec </dev/null >/dev/null 2>&1\n'${WINESERVER}' -p\n${run} wineboot")
kiln_add_script(stop "exec '${WINESERVER}' -k")
add_test(NAME wine_start COMMAND ${scripts}/start)
add_test(NAME wine_stop COMMAND ${scripts}/stop)
set_tests_properties(wine_start PROPERTIES FIXTURES_SETUP wine)
set_tests_properties(wine_stop PROPERTIES FIXTURES_CLEANUP wine)

kiln_add_script(bin/wine "${run} \"$@\"")
kiln_add_script(bin/kiln "${run} '$<TARGET_FILE:kiln>' \"$@\"")
kiln_add_script(bin/ninja "${run} '${KILN_PINNED}/bin/ninja.exe' \"$@\"")
kiln_add_wine_program(bundles/play kiln_runtime_dll)
kiln_add_wine_program(watch/reload_probe kiln_runtime_dll)
kiln_add_wine_program(bundles/runtime_test kiln_runtime)
kiln_add_wine_program(e2e/library_test libkiln)
kiln_add_wine_program(windows/paths_test kiln_core)
kiln_add_wine_program(windows/host_test libkiln)
kiln_add_wine_program(windows/neighbour advapi32)
target_link_options(neighbour PRIVATE -municode)

kiln_add_wine_test(runtime ${scripts}/tests/bundles/runtime_test ${PROJECT_SOURCE_DIR}/tests/bundles/format-1/shaders.kiln)
kiln_add_wine_test(library ${scripts}/tests/e2e/library_test)
kiln_add_wine_test(host ${scripts}/tests/windows/host_test)
kiln_add_wine_test(paths ${scripts}/tests/windows/paths_test)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS suites.txt)
file(STRINGS suites.txt suites REGEX "^[a-z]")
foreach(suite ${suites})
  string(REPLACE /test_ _ name ${suite})
  kiln_add_wine_test(${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_suite.py ${suite})
endforeach()

add_subdirectory(../dxcapi dxcapi)
