#!/usr/bin/env bash
# build_wheel.sh <folder> [<python>]: builds a manylinux wheel with the tools that fetch.sh gets,
# and leaves it in the folder. With no <python> it is the wheel for 3.12 and later. It is built from
# the sdist, which is left there too.
set -euo pipefail
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
third_party=$source/build/third_party
tools=$third_party/wheel-tools/bin
plain=$(mktemp -d)
trap 'rm -rf "$plain"' EXIT

build_tools=$third_party/python-tools:$third_party/dlpack
PYTHONPATH=$build_tools env --chdir "$source" "$tools/python" \
  -c 'import sys, scikit_build_core.build as b; b.build_sdist(sys.argv[1])' "$plain"

# The compiler's C++ library is newer than manylinux allows, so the module carries its own.
CXX=$tools/$(uname -m)-conda-linux-gnu-g++ LDFLAGS=-static-libstdc++ \
  PYTHONPATH=$build_tools CMAKE_PREFIX_PATH=$third_party/dlpack \
  "${2:-$tools/python}" -m pip wheel --quiet --disable-pip-version-check --no-index --no-cache-dir \
  --no-build-isolation --check-build-dependencies --wheel-dir "$plain" "$plain"/*.tar.gz \
  --config-settings "cmake.define.GPUFERRY_WARNINGS_AS_ERRORS=${GPUFERRY_WARNINGS_AS_ERRORS:-OFF}"

# This fails if the module needs a symbol that the platform lacks.
PATH=$tools:$PATH auditwheel repair --only-plat --plat "manylinux_2_28_$(uname -m)" --wheel-dir "$1" \
  "$plain"/*.whl
mv "$plain"/*.tar.gz "$1"
