#!/bin/sh
# The ways to get Kiln that take too long for CI. Each ends by building and running examples/cmake outside the checkout.
#   install.sh fetch    FetchContent, from this checkout's HEAD by a file:// URL
#   install.sh deb      the .deb of build/, in a bare Debian 12 (needs root and debootstrap)
#   install.sh readme   the README's two commands on HEAD, in a bare Debian 12 (likewise)
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/debian

make_debian() {
    debootstrap --variant=minbase bookworm "$root" http://deb.debian.org/debian >"$scratch/log" || { cat "$scratch/log" && exit 1; }
    echo "deb http://deb.debian.org/debian-security bookworm-security main" >>"$root/etc/apt/sources.list"
    cp /etc/hosts "$root/etc"
}

# The mounts are this command's own, and end with it.
in_debian() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" env -i HOME=/root \
        PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive http_proxy="${http_proxy:-}" sh -ec "$1"' "$root" "$1"
}

test_fetch() {
    cp -r "$checkout/examples/cmake" "$scratch/game"
    cat >"$scratch/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(Studio LANGUAGES C)
include(FetchContent)
FetchContent_Declare(Kiln GIT_REPOSITORY "file://$checkout" GIT_TAG $(git -C "$checkout" rev-parse HEAD))
FetchContent_MakeAvailable(Kiln)
add_subdirectory(game)
add_executable(reflect "$checkout/examples/library/main.c")
target_link_libraries(reflect PRIVATE Kiln::library)
END
    cd "$scratch"
    export KILN_CACHE_DIR="$scratch/cache" PATH=/usr/bin:/bin
    cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Debug
    cmake --build build --target tint reflect
    build/game/tint
    build/reflect game/shaders/clear.comp --target=llvm | tail -n 1 | grep 'bytes of'
}

test_deb() {
    make_debian
    (cd "$checkout/build" && cpack -G DEB -B "$scratch/package")
    cp -r "$scratch"/package/*.deb "$checkout/examples/cmake" "$checkout/examples/library" "$root/root"
    # shellcheck disable=SC2016
    in_debian 'cd; apt-get update -qq; apt-get install -qq ./*.deb >/dev/null
        cp -r cmake/shaders plain; cd plain; kiln init; kiln build
        for target in llvm msl essl; do kiln compile clear.comp --target $target -o out.$target; done
        apt-get install -qq --no-install-recommends cmake make gcc libc6-dev pkgconf >/dev/null
        cd ../cmake; cmake -B build; cmake --build build; build/tint
        cc ../library/main.c $(pkg-config --cflags --libs kiln) -o reflect
        ./reflect shaders/clear.comp --target=llvm | tail -n 1 | grep "bytes of"'
}

test_readme() {
    make_debian
    git -C "$checkout" archive --prefix=kiln/ HEAD | tar x -C "$root"
    in_debian 'cd /kiln; ./build.sh; ./build.sh test; build/examples/cmake/tint'
}

case "${1:-}" in
fetch | deb | readme) "test_$1" ;;
*) echo "usage: $0 fetch|deb|readme" >&2 && exit 2 ;;
esac
echo "$1: passed"
