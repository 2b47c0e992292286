add_custom_command(
  OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/names.c
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/spirv_names.py ${SPIRV_HEADERS}/spirv/unified1
          ${CMAKE_CURRENT_BINARY_DIR}/names.c
  DEPENDS ${PROJECT_SOURCE_DIR}/cmake/spirv_names.py ${SPIRV_HEADERS}/spirv/unified1/spirv.core.grammar.json)
add_library(kiln_spirv_names OBJECT ${CMAKE_CURRENT_BINARY_DIR}/names.c)
target_include_directories(kiln_spirv_names PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_sources(kiln_core PRIVATE $<TARGET_OBJECTS:kiln_spirv_names>)
