find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_package(glfw3 3.3 REQUIRED)

add_executable(game main.c gpu.c pass.c)
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
kiln_add_shaders(game PROFILE debug)
target_link_libraries(game PRIVATE Kiln::runtime Vulkan::Vulkan PNG::PNG glfw m)

add_test(NAME example_game COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/watch/test_game.py)
set_tests_properties(example_game PROPERTIES TIMEOUT 300 ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;GAME=$<TARGET_FILE:game>")
