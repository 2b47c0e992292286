# Builds the pinned libraries as archives, and installs them with the pkg-config files that cmake/Libraries.cmake asks for.
cmake_minimum_required(VERSION 3.25)
project(KilnLibraries LANGUAGES C CXX)

set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # the variables below overrule the libraries' options
add_compile_options(-w)

# apt's own downloader knows the machine's proxies and credentials, and refuses a file with another hash.
function(pin name version hash path)
  set(${name}_PIN ${version} PARENT_SCOPE)
  set(folder ${PROJECT_BINARY_DIR}/sources/${name}-${hash})
  set(${name}_SOURCE ${folder} PARENT_SCOPE)
  if(EXISTS ${folder})
    return()
  endif()
  execute_process(COMMAND apt-get indextargets --format "$(REPO_URI)" "Label: Debian" OUTPUT_VARIABLE mirrors)
  if(NOT mirrors MATCHES "^[^\n]+")
    message(FATAL_ERROR "apt knows no Debian mirror to take ${name} from: run apt-get update on a Debian system")
  endif()
  message(STATUS "Fetching ${name} ${version}")
  string(REPLACE "+" "%2b" path ${path})
  file(REMOVE_RECURSE ${folder}.part)
  file(MAKE_DIRECTORY ${folder}.part)
  execute_process(COMMAND /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root -o Acquire::Retries=3 download-file
                          ${CMAKE_MATCH_0}pool/main/${path} ${folder}.tar SHA256:${hash} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND tar -xf ${folder}.tar -C ${folder}.part --strip-components=1 COMMAND_ERROR_IS_FATAL ANY)
  file(REMOVE ${folder}.tar)
  file(RENAME ${folder}.part ${folder})
endfunction()
include(pins.cmake)

function(add_pinned name)
  add_subdirectory(${${name}_SOURCE}/${ARGN} ${name} EXCLUDE_FROM_ALL)
endfunction()

# Installs the targets and headers of the pin `name` as the pkg-config module `module`.
function(provide module name)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" FOLDER "TARGETS;HEADERS;LIBS")
  foreach(target ${_TARGETS})
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(FILES $<TARGET_FILE:${target}> DESTINATION lib)
  endforeach()
  install(FILES ${_HEADERS} DESTINATION include/${_FOLDER})
  list(JOIN _LIBS " " libs)
  file(CONFIGURE OUTPUT pkgconfig/${module}.pc @ONLY CONTENT "prefix=\${pcfiledir}/../..\nName: @name@\nDescription: @name@
Version: ${${name}_PIN}\nCflags: -I\${prefix}/include\nLibs: -L\${prefix}/lib @libs@\n")
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${module}.pc DESTINATION lib/pkgconfig)
  file(GLOB licences ${${name}_SOURCE}/LICENSE ${${name}_SOURCE}/LICENSE.txt ${${name}_SOURCE}/COPYING
       ${${name}_SOURCE}/COPYRIGHT)
  install(FILES ${licences} DESTINATION licenses/${name})
endfunction()

foreach(option SHADERC_SKIP_TESTS SHADERC_SKIP_EXAMPLES SHADERC_SKIP_INSTALL SHADERC_SKIP_COPYRIGHT_CHECK
               SPIRV_SKIP_EXECUTABLES SKIP_SPIRV_TOOLS_INSTALL)
  set(${option} ON)
endforeach()
set(ENABLE_GLSLANG_BINARIES OFF)
set(GLSLANG_ENABLE_INSTALL OFF)
foreach(name SPIRV-Headers SPIRV-Tools glslang shaderc)
  add_pinned(${name})
endforeach()
# Most of the time that these take goes to reading the same headers.
target_precompile_headers(SPIRV-Tools-opt PRIVATE ${SPIRV-Tools_SOURCE}/source/opt/pass.h)
target_precompile_headers(SPIRV-Tools-static PRIVATE ${SPIRV-Tools_SOURCE}/source/val/validation_state.h)
file(GLOB headers ${shaderc_SOURCE}/libshaderc/include/shaderc/*.h)
provide(shaderc shaderc TARGETS shaderc shaderc_util FOLDER shaderc HEADERS ${headers} LIBS -lshaderc -lshaderc_util -lglslang)
provide(glslang glslang TARGETS glslang FOLDER glslang HEADERS ${PROJECT_BINARY_DIR}/include/glslang/build_info.h LIBS -lglslang)
file(GLOB headers ${SPIRV-Tools_SOURCE}/include/spirv-tools/*)
provide(SPIRV-Tools SPIRV-Tools TARGETS SPIRV-Tools-opt SPIRV-Tools-static FOLDER spirv-tools HEADERS ${headers}
        LIBS -lSPIRV-Tools-opt -lSPIRV-Tools)
file(GLOB headers ${SPIRV-Headers_SOURCE}/include/spirv/unified1/*.h ${SPIRV-Headers_SOURCE}/include/spirv/unified1/*.json)
provide(SPIRV-Headers SPIRV-Headers FOLDER spirv/unified1 HEADERS ${headers})

foreach(option CLI ENABLE_TESTS ENABLE_HLSL ENABLE_CPP ENABLE_REFLECT ENABLE_UTIL)
  set(SPIRV_CROSS_${option} OFF)
endforeach()
add_pinned(SPIRV-Cross)
provide(spirv-cross-c SPIRV-Cross TARGETS spirv-cross-c spirv-cross-msl spirv-cross-glsl spirv-cross-core
        HEADERS ${SPIRV-Cross_SOURCE}/spirv_cross_c.h ${SPIRV-Cross_SOURCE}/spirv.h
        LIBS -lspirv-cross-c -lspirv-cross-msl -lspirv-cross-glsl -lspirv-cross-core)

set(LIBUV_BUILD_SHARED OFF)
add_pinned(libuv)
if(WIN32) # asking whether Windows is in safe mode would load user32.dll, which takes as long as the rest of a start
  file(CONFIGURE OUTPUT libuv/no_user32.h CONTENT "#include <winsock2.h>\n#define GetSystemMetrics(index) 0\n")
  set_source_files_properties(${libuv_SOURCE}/src/win/winsock.c TARGET_DIRECTORY uv_a PROPERTIES
                              COMPILE_OPTIONS "-include;${PROJECT_BINARY_DIR}/libuv/no_user32.h")
endif()
provide(libuv libuv TARGETS uv_a HEADERS ${libuv_SOURCE}/include/uv.h LIBS -luv)
install(DIRECTORY ${libuv_SOURCE}/include/uv TYPE INCLUDE)

foreach(option BUILD_PROGRAMS BUILD_SHARED BUILD_TESTS LEGACY_SUPPORT MULTITHREAD_SUPPORT)
  set(ZSTD_${option} OFF)
endforeach()
add_pinned(zstd build/cmake)
file(GLOB headers ${zstd_SOURCE}/lib/*.h)
provide(libzstd zstd TARGETS libzstd_static HEADERS ${headers} LIBS -lzstd)

set(JANSSON_BUILD_DOCS OFF)
set(JANSSON_WITHOUT_TESTS ON)
add_pinned(Jansson)
provide(jansson Jansson TARGETS jansson LIBS -ljansson
        HEADERS ${Jansson_SOURCE}/src/jansson.h ${PROJECT_BINARY_DIR}/Jansson/include/jansson_config.h)

provide(libxxhash xxHash HEADERS ${xxHash_SOURCE}/xxhash.h)

add_library(inih STATIC ${inih_SOURCE}/ini.c)
provide(inih inih TARGETS inih HEADERS ${inih_SOURCE}/ini.h LIBS -linih)

add_library(md STATIC ${libmd_SOURCE}/src/md5.c ${libmd_SOURCE}/src/sha2.c ${libmd_SOURCE}/src/sha256hl.c)
file(CONFIGURE OUTPUT libmd/config.h CONTENT "")
target_include_directories(md PRIVATE ${libmd_SOURCE}/include ${PROJECT_BINARY_DIR}/libmd)
provide(libmd libmd TARGETS md HEADERS ${libmd_SOURCE}/include/md5.h ${libmd_SOURCE}/include/sha2.h LIBS -lmd)

# Kiln, glslang and spirv-opt fold constants with these, and each system's own round the last bit in another way.
set(sources sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p
    pow sqrt fma fmod fmin fmax round __sin __cos __tan __rem_pio2 __rem_pio2_large __expo2 exp_data log_data log2_data pow_data
    sqrt_data __math_xflow __math_oflow __math_uflow __math_divzero __math_invalid)
list(TRANSFORM sources REPLACE ".+" "${musl_SOURCE}/src/math/\\0.c")
add_library(musl_math STATIC ${sources})
configure_file(${musl_SOURCE}/include/math.h musl/math.h COPYONLY)
file(CONFIGURE OUTPUT musl/bits/alltypes.h CONTENT "typedef float float_t;\ntypedef double double_t;\n")
file(CONFIGURE OUTPUT musl/features.h CONTENT "#define hidden\n")
file(CONFIGURE OUTPUT musl/endian.h CONTENT "#define __LITTLE_ENDIAN 1234\n#define __BYTE_ORDER 1234\n")
file(CONFIGURE OUTPUT musl/atomic.h CONTENT "#define a_clz_64 __builtin_clzll\n")
target_include_directories(musl_math PRIVATE ${PROJECT_BINARY_DIR}/musl ${musl_SOURCE}/src/internal ${musl_SOURCE}/arch/generic)
target_compile_options(musl_math PRIVATE -std=c99 -ffreestanding -frounding-math -ffp-contract=off -fvisibility=hidden)
provide(musl-math musl TARGETS musl_math LIBS -lmusl_math)

# Linux has its own libcurl, with the system's certificates, and its own Ninja.
if(WIN32)
  foreach(option BUILD_CURL_EXE BUILD_LIBCURL_DOCS BUILD_MISC_DOCS BUILD_EXAMPLES BUILD_TESTING ENABLE_CURL_MANUAL PICKY_COMPILER
                 CURL_USE_LIBPSL CURL_USE_LIBSSH2 CURL_USE_PKGCONFIG USE_NGHTTP2 USE_LIBIDN2)
    set(${option} OFF)
  endforeach()
  foreach(option CURL_ZLIB CURL_BROTLI CURL_ZSTD)
    set(${option} OFF CACHE STRING "")
  endforeach()
  foreach(option HTTP_ONLY CURL_USE_SCHANNEL ENABLE_UNICODE CURL_DISABLE_INSTALL BUILD_SHARED_LIBS)
    set(${option} ON)
  endforeach()
  add_pinned(curl)
  target_link_options(libcurl_shared PRIVATE -static -s)
  file(GLOB headers ${curl_SOURCE}/include/curl/*.h)
  provide(libcurl curl TARGETS libcurl_shared FOLDER curl HEADERS ${headers})

  # For the tests. It is not in the package.
  add_pinned(Ninja)
  target_link_options(ninja PRIVATE -static -s)
  set_target_properties(ninja PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(FILES $<TARGET_FILE:ninja> DESTINATION bin)
endif()
