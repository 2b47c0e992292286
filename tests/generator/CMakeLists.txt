set(generate Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py $<TARGET_FILE:run_shaders>)
add_test(NAME generated_programs COMMAND ${generate} --count 40)
if(TARGET kiln-llvm) # these need no driver, so each takes a tenth of the time
  add_test(NAME generated_programs_dxil COMMAND ${generate} --first 40 --count 400 --target dxil)
  add_test(NAME generated_control_flow
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/control_flow.py $<TARGET_FILE:run_shaders>)
endif()
