add_executable(old_game 0.1.0/game.c)
target_include_directories(old_game SYSTEM PRIVATE 0.1.0/written)
target_link_libraries(old_game PRIVATE Kiln::runtime)
add_executable(old_editor 0.1.0/editor.c)
target_link_libraries(old_editor PRIVATE Kiln::library)
set_target_properties(old_game old_editor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME old_users COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_release_0_1.py)
set_tests_properties(old_users PROPERTIES TIMEOUT 300 ENVIRONMENT
                     "KILN=$<TARGET_FILE:kiln>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
