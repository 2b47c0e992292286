# The quick batches. `FULL=1 tests/faults/test_NAME.py` runs the full counts.
foreach(name kills edits damage names)
  add_test(NAME faults_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(faults_${name} PROPERTIES ENVIRONMENT KILN=$<TARGET_FILE:kiln> TIMEOUT 300)
endforeach()
