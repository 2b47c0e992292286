add_executable(reload_probe reload_probe.c)
set_target_properties(reload_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reload_probe PRIVATE kiln_runtime)

add_test(NAME watch COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_watch.py)
set_tests_properties(watch PROPERTIES TIMEOUT 300
                     ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;RELOAD_PROBE=$<TARGET_FILE:reload_probe>")
