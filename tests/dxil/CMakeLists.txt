if(TARGET kiln-llvm)
  kiln_add_llvm_test_scripts(dxil RELOAD_PROBE=$<TARGET_FILE:reload_probe>)
endif()
