foreach(name options figures page)
  add_test(NAME report_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(report_${name} PROPERTIES ENVIRONMENT KILN=$<TARGET_FILE:kiln> TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
