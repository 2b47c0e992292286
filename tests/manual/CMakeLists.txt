if(TARGET kiln-llvm AND NOT KILN_SANITIZE) # the snippets are linked as a user would link them
  foreach(name manual transcripts)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
                         "KILN=$<TARGET_FILE:kiln>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
  endforeach()
endif()
