find_package(Vulkan REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(run_shaders ${sources})
set_target_properties(run_shaders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(run_shaders PRIVATE kiln_core Vulkan::Vulkan)

file(GLOB folders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/shaders/*)
foreach(folder ${folders})
  get_filename_component(name ${folder} NAME)
  add_test(NAME shaders_${name} COMMAND run_shaders ${folder})
endforeach()

add_test(NAME shader_runner
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_runner.py $<TARGET_FILE:run_shaders>)
