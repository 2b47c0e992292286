if(NOT TARGET kiln-llvm)
  return()
endif()

execute_process(COMMAND ${LLVM_CONFIG} --bindir OUTPUT_VARIABLE tools OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ dxil_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_property(TEST ${name} PROPERTY ENVIRONMENT KILN=$<TARGET_FILE:kiln> LLVM_TOOLS=${tools}
               RELOAD_PROBE=$<TARGET_FILE:reload_probe>)
endforeach()
