foreach(program runtime_test play)
  add_executable(${program} ${program}.c)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${program} PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${program} PRIVATE kiln_runtime Threads::Threads)
endforeach()
add_test(NAME runtime COMMAND runtime_test ${CMAKE_CURRENT_SOURCE_DIR}/format-1/shaders.kiln)

foreach(name bundles headers lookup stages stage_options portability)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "KILN=$<TARGET_FILE:kiln>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e;KILN_SANITIZE=${KILN_SANITIZE};ZSTD_LIBRARY=${ZSTD_FOR_PROGRAM};ZSTD_HEADERS=${ZSTD_INCLUDEDIR};XXHASH_HEADERS=${XXHASH_INCLUDEDIR}")
endforeach()

# `cmake --build build --target bundle_timing` makes it, for tests/benchmark/bundles.py.
find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  set(writer bundle/writer.c bundle/merged_options.c bundle/blob_store.c bundle/spirv_encode.c project/job.c project/permutations.c)
  list(TRANSFORM writer PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(bundle_timing EXCLUDE_FROM_ALL ../benchmark/bundle_timing.c ${writer})
  set_target_properties(bundle_timing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(bundle_timing PRIVATE kiln_core kiln_runtime ZLIB::ZLIB)
endif()
