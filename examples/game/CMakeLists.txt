find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_package(glfw3 3.3 REQUIRED)

add_executable(game main.c vulkan/gpu.c vulkan/pass.c vulkan/renderer.c)
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
kiln_add_shaders(game PROFILE debug)
target_link_libraries(game PRIVATE Kiln::runtime Vulkan::Vulkan PNG::PNG glfw m)

add_test(NAME example_game COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/watch/test_game.py)
set_tests_properties(example_game PROPERTIES TIMEOUT 300 ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;GAME=$<TARGET_FILE:game>")

# Wine's vkd3d and vkd3d-proton differ in their calling convention, so a program is built for one of them.
set(KILN_DIRECT3D12 libvkd3d-utils CACHE STRING "The pkg-config name of a Direct3D 12: this, or libvkd3d-proton-d3d12")
pkg_check_modules(DIRECT3D12 QUIET IMPORTED_TARGET GLOBAL ${KILN_DIRECT3D12})
if(DIRECT3D12_FOUND)
  add_library(direct3d12_device STATIC direct3d12/device.c)
  target_include_directories(direct3d12_device INTERFACE .)
  target_link_libraries(direct3d12_device PUBLIC PkgConfig::DIRECT3D12)

  # The blocks have one layout on both APIs, so the other game's headers serve.
  add_executable(game_direct3d12 main.c direct3d12/pass.c direct3d12/renderer.c direct3d12/swap_chain.c)
  set_target_properties(game_direct3d12 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(game_direct3d12 game_shaders)
  target_include_directories(game_direct3d12 PRIVATE ${game_SHADER_FOLDER}/include)
  target_link_libraries(game_direct3d12 PRIVATE Kiln::runtime direct3d12_device PNG::PNG glfw m)
endif()
