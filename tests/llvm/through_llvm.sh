#!/bin/sh
# A compiler for `run_shaders --reference`, so it takes DXC's arguments. It makes compute shaders by way of LLVM IR.
# A file with the same name plus ".ll" or ".comp" stands in for the source.
set -e
flags=
for word; do
    case $word in
    -Fo*) output=${word#-Fo} ;;
    -enable-16bit-types) flags="$flags --16bit-types" ;;
    -fvk-use-dx-layout) flags="$flags --layout=dx" ;;
    -fvk-use-scalar-layout) flags="$flags --layout=scalar" ;;
    esac
    source=$word
done
for extension in ll comp; do
    [ ! -e "$word.$extension" ] || source=$word.$extension
done
# shellcheck disable=SC2086 # the flags are several words
"$KILN" compile "$source" --stage compute $flags --emit llvm -o "$output.ll"
"$KILN" compile "$output.ll" -o "$output"
