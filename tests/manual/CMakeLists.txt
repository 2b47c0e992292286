if(TARGET kiln-llvm AND NOT KILN_SANITIZE) # the snippets are linked as a user would link them
  add_test(NAME manual COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
  set_tests_properties(manual PROPERTIES TIMEOUT 300 ENVIRONMENT
                       "KILN=$<TARGET_FILE:kiln>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
endif()
