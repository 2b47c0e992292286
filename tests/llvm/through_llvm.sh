#!/bin/sh
# A compiler for `run_shaders --reference`: through_llvm.sh SOURCE STAGE OUTPUT. It goes by way of LLVM IR.
# A file with the same name plus ".ll" or ".comp" stands in for the source.
set -e
source=$1
[ ! -e "$1.ll" ] || source=$1.ll
[ ! -e "$1.comp" ] || source=$1.comp
flags=$(sed -n 's|^//! flags ||p' "$1")
# shellcheck disable=SC2086 # the flags are several words
"$KILN" compile "$source" --stage "$2" $flags --emit llvm -o "$3.ll"
"$KILN" compile "$3.ll" -o "$3"
