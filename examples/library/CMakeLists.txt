add_executable(library_example main.c)
set_target_properties(library_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(library_example PRIVATE libkiln)

add_test(NAME example_library COMMAND library_example ${PROJECT_SOURCE_DIR}/examples/project/shaders/post/tonemap.comp)
set_tests_properties(example_library PROPERTIES PASS_REGULAR_EXPRESSION "storage_image.*bytes of SPIR-V")
