if(NOT KILN_SANITIZE) # a user's program is not linked with the sanitizers
  add_test(NAME archive COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_archive.py)
  set_tests_properties(archive PROPERTIES TIMEOUT 300 ENVIRONMENT
                       "KILN=$<TARGET_FILE:kiln>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
endif()
