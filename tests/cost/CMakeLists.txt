find_package(Vulkan REQUIRED)
add_library(fake_vulkan MODULE fake_vulkan.c)
set_target_properties(fake_vulkan PROPERTIES PREFIX "" OUTPUT_NAME libvulkan SUFFIX .so.1 C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
target_link_libraries(fake_vulkan PRIVATE Vulkan::Headers)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cost_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT KILN=$<TARGET_FILE:kiln>)
endforeach()
