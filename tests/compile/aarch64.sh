#!/usr/bin/env bash
# Usage: aarch64.sh <folder of CUDA's headers>...
# Cross-compiles the simulator, the library and the examples into ./aarch64, and runs them under qemu.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
mkdir -p aarch64 && cd aarch64

compile=(aarch64-linux-gnu-g++ -std=c++20 -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Werror -fPIC -pthread
  "${@/#/-isystem}" -I"$root"/{include,kernels,tests,tests/sim} -DGPUFERRY_COMPILED)

printf '#include "%s"\n' "$root"/tests/sim/{core,faces}/*.cpp | grep -v kernel_programs >simulator.cpp
"${compile[@]}" -shared -Wl,-soname,libnvidia-ml.so.1,--version-script="$root/tests/sim/nvml/exports.map" \
  "$root"/tests/sim/{core/machine,nvml/nvml}.cpp -o libnvidia-ml.so.1
"${compile[@]}" -O1 -c "$root/tests/sim/core/kernel_programs.cpp"
"${compile[@]}" -shared -Wl,--version-script="$root/tests/sim/exports.map",-z,nodelete \
  simulator.cpp kernel_programs.o libnvidia-ml.so.1 -o libgpuferry_sim.so
"${compile[@]}" -c "$root/src/gpuferry.cpp"

for example in first_copy double_buffered_loader paged_cache_offload halo_exchange demo; do
  "${compile[@]}" "$root/examples/$example.cpp" gpuferry.o -L. -lgpuferry_sim -Wl,-rpath-link,. -o $example
  echo "== $example"
  GPUFERRY_SIM=gh200 env -u CUDA_VISIBLE_DEVICES qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=. $example
done
