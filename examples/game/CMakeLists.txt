find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_package(glfw3 3.3 REQUIRED)

# The headers come from a copy of the shaders, so that building Kiln writes nothing among the sources.
set(copy ${CMAKE_CURRENT_BINARY_DIR}/copy)
set(headers ${copy}/build/shaders/include/pattern.h ${copy}/build/shaders/include/post.h
            ${copy}/build/shaders/include/scene.h)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
add_custom_command(
  OUTPUT ${headers}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/shaders ${copy}/shaders
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/kiln.ini ${copy}
  COMMAND kiln build --no-cache -C ${copy}
  DEPENDS kiln kiln.ini ${shaders})

add_executable(game main.c gpu.c pass.c ${headers})
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(game SYSTEM PRIVATE ${copy}/build/shaders)
target_link_libraries(game PRIVATE kiln_runtime Vulkan::Vulkan PNG::PNG glfw m)

add_test(NAME example_game COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/watch/test_game.py)
set_tests_properties(example_game PROPERTIES TIMEOUT 300 ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;GAME=$<TARGET_FILE:game>")
