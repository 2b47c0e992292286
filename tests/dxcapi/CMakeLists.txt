add_library(dxc_client_parts OBJECT library.cpp reflection.cpp)
target_include_directories(dxc_client_parts PUBLIC ..)
target_link_libraries(dxc_client_parts PUBLIC Threads::Threads ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:ole32>)
foreach(name client interfaces_test)
  add_executable(dxc_${name} ${name}.cpp)
  set_target_properties(dxc_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(dxc_${name} PRIVATE dxc_client_parts)
  add_dependencies(dxc_${name} dxcompiler)
endforeach()
# The library's objects are made in C, so they have no C++ type for a sanitizer to look at.
if(KILN_SANITIZE)
  target_compile_options(dxc_client_parts PUBLIC -fno-sanitize=vptr)
endif()

add_test(NAME dxcapi_interfaces COMMAND dxc_interfaces_test $<TARGET_FILE:dxcompiler> kiln)
if(NOT WIN32)
  add_test(NAME dxcapi_answers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_answers.py)
  set_property(TEST dxcapi_answers PROPERTY ENVIRONMENT DXC_CLIENT=$<TARGET_FILE:dxc_client>
               KILN_DXC_LIBRARY=$<TARGET_FILE:dxcompiler> KILN_SANITIZE=${KILN_SANITIZE})
  add_test(NAME dxcapi_exports
           COMMAND sh -c "! ${CMAKE_NM} -D --defined-only $<TARGET_FILE:dxcompiler> | grep -v ' DxcCreateInstance2\\?$'")
endif()
