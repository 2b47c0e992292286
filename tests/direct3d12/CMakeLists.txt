find_package(Vulkan REQUIRED)

# examples/game defines this target where a Direct3D 12 is installed.
if(TARGET direct3d12_device)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/windows\\.c$")
  add_executable(run_direct3d12 ${sources} ../execution/results.c ../execution/test_file.c ../execution/values.c)
  set_target_properties(run_direct3d12 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(run_direct3d12 PRIVATE ../execution)
  target_link_libraries(run_direct3d12 PRIVATE kiln_core direct3d12_device Vulkan::Headers)
endif()

if(TARGET run_direct3d12 AND TARGET kiln-llvm)
  add_test(NAME direct3d12_runner COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_runner.py)
  # Drivers keep memory that LeakSanitizer would blame on the runner.
  set_property(TEST direct3d12_runner PROPERTY ENVIRONMENT RUN_SHADERS=$<TARGET_FILE:run_shaders>
               RUN_DIRECT3D12=$<TARGET_FILE:run_direct3d12> ASAN_OPTIONS=detect_leaks=0)
endif()
