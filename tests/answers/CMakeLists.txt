# LLVM reads the DXIL back.
if(NOT TARGET kiln-llvm)
  return()
endif()

execute_process(COMMAND ${LLVM_CONFIG} --includedir --link-shared --libfiles OUTPUT_VARIABLE answers)
string(REGEX MATCHALL "[^\n]+" answers "${answers}")
list(POP_FRONT answers headers)
set(runner ${PROJECT_SOURCE_DIR}/tests/execution)
add_executable(compile_server compile_server.c ${runner}/dxil/bitcode.c)
target_include_directories(compile_server PRIVATE ${runner})
target_include_directories(compile_server SYSTEM PRIVATE ${headers})
target_link_libraries(compile_server PRIVATE kiln_core ${answers})
set_target_properties(compile_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The answers have the names that the system's grammar gives. The pinned one has newer names for some of the same numbers.
set(RECORDED_HEADERS ${SPIRV_HEADERS})
if(KILN_PINNED)
  unset(RECORDED_HEADERS)
  find_path(RECORDED_HEADERS spirv/unified1/spirv.core.grammar.json NO_CMAKE_PATH REQUIRED)
endif()
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true cases/*)
foreach(folder ${folders})
  get_filename_component(name ${folder} NAME)
  add_test(NAME answers_${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/answers.py $<TARGET_FILE:compile_server> ${folder}
                   --headers ${RECORDED_HEADERS})
endforeach()
