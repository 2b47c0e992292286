#!/bin/sh
# Installs what is missing, builds Kiln into build/ and builds the example's shaders.
#   ./build.sh               that
#   ./build.sh test          that, and then every test
#   ./build.sh lint          the first, with all that .ci/run needs installed too
#   ./build.sh package       builds the packages for Linux in build/linux, with the libraries of packaging/libraries
#   ./build.sh windows       the same for Windows, in build/windows
#   ./build.sh windows-test  that, and then the tests under Wine
# Further arguments go to CMake, as in ./build.sh -DCMAKE_PREFIX_PATH=/opt/shaderc
set -eu
cd "$(dirname "$0")"

mode=build
case "${1:-}" in
test | lint | package | windows | windows-test) mode=$1 && shift ;;
"" | -D*) ;;
*) echo "usage: ./build.sh [test | package | windows | windows-test] [-DCMAKE_OPTION=VALUE...]" >&2 && exit 2 ;;
esac

packages="gcc g++ libc6-dev cmake ninja-build pkg-config python3 libuv1-dev libinih-dev libxxhash-dev libzstd-dev
zlib1g-dev libjansson-dev libshaderc-dev glslang-dev spirv-tools spirv-headers libspirv-cross-c-shared-dev llvm-22-dev
libmd-dev libcurl4-openssl-dev libvulkan-dev libglfw3-dev libpng-dev"
case $mode in windows* | lint) packages="$packages g++-mingw-w64-x86-64-posix" ;; esac
case $mode in windows-test | lint) packages="$packages wine wine64 libgnutls30 nginx-light openssl bsdutils" ;; esac
case $mode in test | lint)
    packages="$packages gcc-mingw-w64-x86-64-win32 glslc glslang-tools make meson mesa-vulkan-drivers llvm-22-tools neovim
nginx-light openssl ca-certificates util-linux libvkd3d-dev chromium-headless-shell" ;;
esac
[ "$mode" != lint ] || packages="$packages clang-format clang-tidy shellcheck flake8 mypy"
[ "$mode" != lint ] || command -v npm >/dev/null || packages="$packages npm" # other builds of Node.js bring their own

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_missing() {
    missing=
    for package in $packages; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing"
    as_root apt-get update -qq || echo "Going on with the package lists as they are."
    case $missing in *llvm-22*)
        if ! apt-cache show llvm-22-dev >/dev/null 2>&1; then
            echo "LLVM 22 is not on offer here, so Kiln is built without LLVM IR."
            missing=$(echo "$missing" | sed 's/ llvm-22[a-z-]*//g')
        fi
        ;;
    esac
    # shellcheck disable=SC2086 # a word for each package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing ||
        list_packages
}

list_packages() {
    printf 'Kiln needs what Debian calls:\n%s\n' "$packages" >&2
    exit 1
}

# build_pinned SYSTEM TARGET [CMAKE_OPTION...]
build_pinned() {
    system=$1 target=$2 && shift 2
    prefix=$(packaging/libraries/build.sh "$system")
    cmake -S . -B "build/$system" -G Ninja -DKILN_PINNED="$prefix" "$@"
    cmake --build "build/$system" --target "$target"
}

if command -v apt-get >/dev/null; then
    install_missing
fi
cores=$(getconf _NPROCESSORS_ONLN) # ctest gets one more, since tests wait for a good part of their time
case $mode in
package)
    build_pinned linux package -DKILN_TESTS=OFF "$@"
    exit
    ;;
windows*)
    build_pinned windows package --toolchain "$PWD/packaging/libraries/mingw.cmake" "$@"
    [ "$mode" = windows-test ] || exit 0
    build_pinned linux kiln -DKILN_TESTS=OFF "$@" # to compare with
    exec ctest --test-dir build/windows --output-on-failure -j $((cores + 1))
    ;;
esac
cmake -S . -B build -G Ninja "$@" || list_packages
cmake --build build
for manifest in examples/*/kiln.ini; do
    build/bin/kiln build -C "$(dirname "$manifest")"
done
if [ "$mode" = test ]; then
    ctest --test-dir build --output-on-failure -j $((cores + 1))
fi
