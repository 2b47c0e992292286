#!/bin/sh
# Cross-compiles with mingw-w64 into a folder, from the headers that Kiln's own build needs.
#   build_for_windows.sh runner FOLDER                   makes run_direct3d12.exe
#   build_for_windows.sh game FOLDER HEADERS [FLAG...]   makes game_direct3d12.exe
# HEADERS is the folder of the game's generated headers. The flags name zstd, libpng and GLFW for Windows; with -r in
# their place, game_direct3d12.exe is an object file that still lacks those three.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
program=$1 folder=$2
shift 2
mkdir -p "$folder"

compile() {
    x86_64-w64-mingw32-gcc -std=c17 -Wall -Wextra -Wshadow -Werror -D__USE_MINGW_ANSI_STDIO -I"$root/src/include" \
        -idirafter /usr/include "$@"
}

case $program in
runner)
    # -flto drops the functions of these files that would need the rest of the compiler. Formats are checked as
    # Microsoft's printf reads them, but mingw-w64's own is used.
    compile -O1 -flto -Wno-format -include "$root/tests/direct3d12/windows_names.h" \
        -I"$root/src" -I"$root/tests/execution" -I"$root/examples/game" -o "$folder/run_direct3d12.exe" \
        "$root"/tests/direct3d12/*.c "$root/examples/game/direct3d12/device.c" "$root/tests/execution/results.c" \
        "$root/tests/execution/test_file.c" "$root/tests/execution/values.c" "$root/src/base/arena.c" \
        "$root/src/base/half.c" "$root/src/base/hash.c" "$root/src/base/map.c" "$root/src/base/strings.c" \
        "$root/src/base/text.c" "$root/src/ir/passes/types.c" -ld3d12
    ;;
game)
    headers=$1
    shift
    compile -I"$headers" -o "$folder/game_direct3d12.exe" "$root/examples/game/main.c" \
        "$root"/examples/game/direct3d12/*.c "$root"/src/runtime/*.c "$@" -ld3d12 -ldxgi -lws2_32
    # With -r the linker does not miss a function of the runtime that Windows lacks.
    if x86_64-w64-mingw32-nm -u "$folder/game_direct3d12.exe" | grep kiln_; then exit 1; fi
    ;;
*) echo "usage: build_for_windows.sh runner FOLDER | game FOLDER HEADERS [FLAG...]" >&2 && exit 2 ;;
esac
