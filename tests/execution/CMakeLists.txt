find_package(Vulkan REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.c vulkan/*.c)
add_executable(run_shaders ${sources})
set_target_properties(run_shaders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(run_shaders PRIVATE .)
target_link_libraries(run_shaders PRIVATE kiln_core Vulkan::Vulkan)
target_compile_definitions(run_shaders PRIVATE RUNS_DXIL=$<TARGET_EXISTS:kiln-llvm>)

if(TARGET kiln-llvm)
  execute_process(COMMAND ${LLVM_CONFIG} --includedir --link-shared --libfiles OUTPUT_VARIABLE answers)
  string(REGEX MATCHALL "[^\n]+" answers "${answers}")
  list(POP_FRONT answers headers)
  file(GLOB sources CONFIGURE_DEPENDS dxil/*.c dxil/*/*.c)
  target_sources(run_shaders PRIVATE ${sources})
  target_include_directories(run_shaders SYSTEM PRIVATE ${headers})
  target_link_libraries(run_shaders PRIVATE ${answers})
  # Kiln looks for kiln-llvm beside the running program.
  add_dependencies(run_shaders kiln-llvm)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kiln-llvm ${CMAKE_CURRENT_BINARY_DIR}/kiln-llvm SYMBOLIC)
endif()

# The cases of each folder that may be compiled but not run, on Debian 12's lavapipe. Any other folder may have none.
set(most_skipped_glsl 1)
set(most_skipped_intrinsics 7)
set(most_skipped_methods 2)
set(most_skipped_passes 3)
set(most_skipped_resources 1)
set(most_skipped_stages 14)

file(GLOB folders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/shaders/*)
foreach(folder ${folders})
  get_filename_component(name ${folder} NAME)
  math(EXPR most_skipped "0${most_skipped_${name}}")
  add_test(NAME shaders_${name} COMMAND run_shaders --most-skipped ${most_skipped} ${folder})
endforeach()

add_test(NAME shader_runner
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_runner.py $<TARGET_FILE:run_shaders>)
set_property(TEST shader_runner PROPERTY ENVIRONMENT RUNS_DXIL=$<TARGET_EXISTS:kiln-llvm>)
