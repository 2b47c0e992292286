foreach(name limits scaling)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;KILN_SANITIZE=${KILN_SANITIZE}")
endforeach()
