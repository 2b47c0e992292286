add_test(NAME limits COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_limits.py)
set_tests_properties(limits PROPERTIES TIMEOUT 300 ENVIRONMENT "KILN=$<TARGET_FILE:kiln>;KILN_SANITIZE=${KILN_SANITIZE}")
