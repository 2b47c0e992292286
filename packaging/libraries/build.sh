#!/bin/sh
# build.sh linux|windows [JOBS]: builds the pinned libraries for that system, and prints the prefix that holds them.
# They stay outside the checkout, in $KILN_LIBRARIES or the user's cache, and only what has changed is built again.
set -eu
recipe=$(cd "$(dirname "$0")" && pwd)
folder=${KILN_LIBRARIES:-${XDG_CACHE_HOME:-$HOME/.cache}/kiln-libraries}/$1
mkdir -p "$folder/recipe"
exec 9>"$folder/lock"
flock 9

# A build folder belongs to one source folder, so all checkouts work from a copy.
cmake -E copy_if_different "$recipe/CMakeLists.txt" "$recipe"/*.cmake "$folder/recipe"
toolchain=
[ "$1" = linux ] || toolchain=$folder/recipe/mingw.cmake
{
    [ -f "$folder/build/build.ninja" ] || cmake -S "$folder/recipe" -B "$folder/build" -G Ninja -Wno-dev -Wno-deprecated \
        --no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DCMAKE_INSTALL_MESSAGE=NEVER
    cmake --build "$folder/build" -j "${2:-$(getconf _NPROCESSORS_ONLN)}"
    cmake --install "$folder/build" --prefix "$folder/prefix"
} >&2
echo "$folder/prefix"
