# Each program is the product's own objects, but for its main, and the readers. libFuzzer drives it where the build has
# that; elsewhere replay.c does.
function(kiln_add_fuzzer name product)
  add_executable(${name} fuzz.c sources.c ${ARGN} "$<FILTER:$<TARGET_OBJECTS:${product}>,EXCLUDE,/main[.]c>")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name} SYSTEM PRIVATE $<TARGET_PROPERTY:${product},SYSTEM_INCLUDE_DIRECTORIES>)
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${product},INCLUDE_DIRECTORIES>)
  get_target_property(libraries ${product} LINK_LIBRARIES)
  target_link_libraries(${name} PRIVATE ${libraries})
  target_link_options(${name} PRIVATE LINKER:--wrap=uv_spawn)
  if(KILN_SANITIZE MATCHES fuzzer)
    target_sources(${name} PRIVATE mutate.c)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name} PRIVATE replay.c)
  endif()
endfunction()

kiln_add_fuzzer(fuzz kiln readers.c shaders.c bundles.c containers.c projects.c builds.c commands.c
                dxc_library.c editors.c $<TARGET_OBJECTS:dxcompiler>)
if(TARGET kiln-llvm)
  kiln_add_fuzzer(fuzz_llvm kiln-llvm llvm.c)
endif()

add_test(NAME fuzz_seeds COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py ${PROJECT_BINARY_DIR})
