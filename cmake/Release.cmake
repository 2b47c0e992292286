# Writes release.h, whose digest stands for all the code of a build with the pinned libraries, whichever system it is for.
# Another C compiler may evaluate arguments in another order, so it counts too. Other builds have no digest.
if(NOT KILN_PINNED)
  file(CONFIGURE OUTPUT ${KILN_GENERATED}/release.h CONTENT "#define KILN_RELEASE_DIGEST \"\"\n")
  return()
endif()
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/* cmake/*.py config/builtin.ini rules/kiln.ninja packaging/libraries/*)
string(REGEX MATCH "^[0-9]+" major ${CMAKE_C_COMPILER_VERSION})
add_custom_command(
  OUTPUT ${KILN_GENERATED}/release.h
  COMMAND Python3::Interpreter cmake/release_digest.py ${KILN_GENERATED}/release.h
          "${PROJECT_VERSION} ${CMAKE_C_COMPILER_ID} ${major}" ${inputs}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${inputs}
  VERBATIM)
target_sources(kiln_core PRIVATE ${KILN_GENERATED}/release.h)
