# Makes a file's bytes and a final NUL available as `#include "NAME.inc"`, to stand between the braces of an array.
function(kiln_embed file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  get_filename_component(name ${file} NAME)
  file(READ ${PROJECT_SOURCE_DIR}/${file} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," numbers "${digits}")
  file(CONFIGURE OUTPUT ${KILN_GENERATED}/${name}.inc CONTENT "${numbers}0\n")
endfunction()
