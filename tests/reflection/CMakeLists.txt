add_executable(reflect_file reflect_file.c)
set_target_properties(reflect_file PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reflect_file PRIVATE kiln_core)

add_test(NAME reflection COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_reflection.py)
set_tests_properties(reflection PROPERTIES ENVIRONMENT KILN=$<TARGET_FILE:kiln>)
