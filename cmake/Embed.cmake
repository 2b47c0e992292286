# Makes a file's bytes and a final NUL available as `#include "NAME.inc"`, to stand between the braces of an array.
# The bytes of any further files follow the first's.
function(kiln_embed first)
  get_filename_component(name ${first} NAME)
  set(digits "")
  foreach(file ${ARGV})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
    file(READ ${PROJECT_SOURCE_DIR}/${file} more HEX)
    string(APPEND digits "${more}")
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," numbers "${digits}")
  file(CONFIGURE OUTPUT ${KILN_GENERATED}/${name}.inc CONTENT "${numbers}0\n")
endfunction()
