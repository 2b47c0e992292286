# Many of the cases are for DXIL.
if(TARGET kiln-llvm)
  kiln_add_llvm_test_scripts(diagnostics)
endif()
