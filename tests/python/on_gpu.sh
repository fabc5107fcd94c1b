#!/usr/bin/env bash
# on_gpu.sh <folder>: installs the package there as a user would, with this machine's compiler and
# Python, and tests it with the frameworks that this Python has. With no GPU its status is 77.
set -euo pipefail
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
third_party=$source/build/third_party
python3 -c 'import ctypes; exit(ctypes.CDLL("libcuda.so.1").cuInit(0))' 2>/dev/null || exit 77

rm -rf "$1"
PYTHONPATH=$third_party/python-tools CMAKE_PREFIX_PATH=$third_party/dlpack \
  python3 -m pip install --quiet --no-index --no-build-isolation --target "$1" "$source"
PYTHONPATH=$1 exec python3 -B -m pytest -q "$source/tests/python"
