#!/bin/sh
# Runs builds, workers, uploads, packing, the watcher, the library and the runtime under ThreadSanitizer.
#   tests/faults/threads.sh [BUILD_FOLDER]
set -eu
cd "$(dirname "$0")/../.."
build=$(realpath -m "${1:-build/threads}")
cmake -S . -B "$build" -G Ninja -DKILN_SANITIZE=thread -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-Og -g1'
cmake --build "$build" --target kiln library_test dxc_interfaces_test runtime_test reload_probe

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Reports go to files, since nobody looks at how a worker ends.
export TSAN_OPTIONS="log_path=$scratch/report" KILN_CACHE_DIR="$scratch/cache"
status=0
ctest --test-dir "$build" --output-on-failure -j 2 -R '^(library|dxcapi_interfaces|runtime|watch|e2e_build|e2e_shared_cache|e2e_scheduling)$' ||
    status=1

# Large enough that the look at the files, the packing and the extraction each use several threads.
printf '[project]\nbundle = game\n[shader all]\nsource = *_cs.hlsl\n' >"$scratch/kiln.ini"
for size in $(seq 600); do
    echo "[numthreads($size, 1, 1)] void main() {}" >"$scratch/${size}_cs.hlsl"
done
"$build/bin/kiln" build -C "$scratch" || status=1
touch "$scratch"/*.hlsl
"$build/bin/kiln" pack -C "$scratch" -o "$scratch/packed.kiln" || status=1
"$build/bin/kiln" inspect "$scratch/packed.kiln" --extract "$scratch/extracted" || status=1

if cat "$scratch"/report.* 2>/dev/null; then
    status=1
fi
exit $status
