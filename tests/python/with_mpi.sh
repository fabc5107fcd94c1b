#!/usr/bin/env bash
# with_mpi.sh <python> <folder>: installs the package there with MPI, as the manual says, and runs
# its tests as MPI ranks.
set -euo pipefail
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
third_party=$source/build/third_party

rm -rf "$2"
PYTHONPATH=$third_party/python-tools CMAKE_PREFIX_PATH=$third_party/dlpack \
  "$1" -m pip install --quiet --no-index --no-build-isolation --target "$2" "$source" \
  -C cmake.define.GPUFERRY_MPI=ON -C build.targets=_native -C install.components=module
export PYTHONPATH=$2:$third_party/mpi4py
for ranks in 2 3; do
  "$source/tests/mpi/on_ranks.sh" $ranks "$1" -B -m mpi4py "$source/tests/python/on_ranks.py"
done
