if(NOT TARGET kiln-llvm)
  add_test(NAME llvm_is_missing COMMAND kiln compile ${CMAKE_CURRENT_SOURCE_DIR}/modules/particles.ll -o unused.spv)
  set_tests_properties(llvm_is_missing PROPERTIES PASS_REGULAR_EXPRESSION "built without it: install LLVM 22")
  return()
endif()

kiln_add_llvm_test_scripts(llvm RUN_SHADERS=$<TARGET_FILE:run_shaders> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e)
