# kiln_add_shaders(TARGET [MANIFEST FILE] [OUTPUT FOLDER] [PROFILE NAME])
#
# Builds a manifest's shaders, headers and bundles before TARGET, and puts the headers on its include path. It adds
# the targets TARGET_shaders and TARGET_shaders_watch, and sets TARGET_SHADER_FOLDER to the output folder.
#
# Kiln runs in every build and judges by content what is stale, so CMake is told nothing of sources and includes.
cmake_policy(VERSION 3.20...3.25)

# What stands between the brackets of each section's header.
function(_kiln_sections result manifest)
  file(STRINGS "${manifest}" lines ENCODING UTF-8 REGEX "^[ \t]*\\[")
  string(REGEX MATCHALL "\\[[^][;]*\\]" headers "${lines}")
  list(TRANSFORM headers REPLACE "^\\[[ \t]*|[ \t]*\\]$" "")
  list(REMOVE_DUPLICATES headers)
  set(${result} "${headers}" PARENT_SCOPE)
endfunction()

# Ninja must know which files Kiln may rewrite, or it would not look at them again before it compiles what includes them.
function(_kiln_products result sections output)
  set(products "")
  foreach(section IN LISTS sections)
    if(section MATCHES "^[Ss][Hh][Aa][Dd][Ee][Rr][ \t]+\"?([^\"<>]+)\"?$")
      list(APPEND products "${output}/include/${CMAKE_MATCH_1}.h")
    endif()
  endforeach()
  set(${result} "${products}" PARENT_SCOPE)
endfunction()

# A profile that is named like the configuration, or else debug for Debug and release for the others.
function(_kiln_profile_flag result sections)
  set(flag "$<$<NOT:$<CONFIG:>>:--profile=$<IF:$<CONFIG:Debug>,debug,release>>")
  foreach(section IN LISTS sections)
    if(section MATCHES "^[Pp][Rr][Oo][Ff][Ii][Ll][Ee][ \t]+([A-Za-z0-9_]+)$")
      set(flag "$<IF:$<CONFIG:${CMAKE_MATCH_1}>,--profile=${CMAKE_MATCH_1},${flag}>")
    endif()
  endforeach()
  set(${result} "${flag}" PARENT_SCOPE)
endfunction()

function(kiln_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "MANIFEST;OUTPUT;PROFILE" "")
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES OR NOT TARGET "${target}")
    message(FATAL_ERROR "usage: kiln_add_shaders(TARGET [MANIFEST FILE] [OUTPUT FOLDER] [PROFILE NAME])")
  endif()
  if(NOT given_MANIFEST)
    set(given_MANIFEST kiln.ini)
  endif()
  get_filename_component(manifest "${given_MANIFEST}" ABSOLUTE)
  get_filename_component(folder "${manifest}" DIRECTORY)
  if(NOT manifest MATCHES "/kiln\\.ini$" OR NOT EXISTS "${manifest}")
    message(FATAL_ERROR "kiln_add_shaders: '${manifest}' must exist, and be named kiln.ini")
  endif()

  set(name ${target}_shaders)
  set(number 1)
  while(TARGET ${name}) # a further manifest for the same target
    math(EXPR number "${number} + 1")
    set(name ${target}_shaders${number})
  endwhile()
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT given_OUTPUT)
    set(given_OUTPUT kiln/${name})
    if(has_configurations)
      string(APPEND given_OUTPUT "/$<CONFIG>")
    endif()
  endif()
  cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE output)

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
  _kiln_sections(sections "${manifest}")
  _kiln_products(products "${sections}" "${output}")
  _kiln_profile_flag(profile "${sections}")
  if(given_PROFILE)
    set(profile "--profile=${given_PROFILE}")
  endif()
  set(program "$<TARGET_FILE:Kiln::kiln>")
  if(KILN_EXECUTABLE) # for a cross build, whose own Kiln::kiln cannot run here
    set(program "${KILN_EXECUTABLE}")
  endif()
  set(launch "")
  if(CMAKE_GENERATOR STREQUAL "Unix Makefiles") # Make opens its jobserver only to a command that names $(MAKE)
    set(launch "${CMAKE_COMMAND}" -E env "MAKE=$(MAKE)")
  endif()
  set(format "")
  if(MSVC OR CMAKE_GENERATOR MATCHES "^Visual Studio")
    set(format --diagnostics-format=msvc)
  endif()

  add_custom_target(${name} COMMAND ${launch} "${program}" build --spare-cores -C "${folder}" -B "${output}" "${profile}"
                    ${format} BYPRODUCTS ${products} COMMENT "Building ${name}" COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name}_watch COMMAND "${program}" watch -C "${folder}" -B "${output}" "${profile}"
                    ${format} USES_TERMINAL COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${target} ${name})
  target_include_directories(${target} SYSTEM PRIVATE "${output}/include")
  set(${target}_SHADER_FOLDER "${output}" PARENT_SCOPE)
endfunction()
