# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_KILN_IS && cmake --build build && build/tint
cmake_minimum_required(VERSION 3.25)
project(Tint LANGUAGES C)

if(NOT TARGET Kiln::kiln) # as it is after FetchContent
  find_package(Kiln 0.1 REQUIRED)
endif()

add_executable(tint main.c)
set_target_properties(tint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tint PRIVATE Kiln::runtime)
kiln_add_shaders(tint MANIFEST kiln.ini)
target_compile_definitions(tint PRIVATE BUNDLE="${tint_SHADER_FOLDER}/tint.kiln")
