#!/usr/bin/env bash
# install.sh <python> <folder>: builds the wheel, installs it in <folder>/site, and checks what it holds.
set -euo pipefail
rm -rf "$2"
"$(dirname "${BASH_SOURCE[0]}")/build_wheel.sh" "$2"
cd "$2"
"$1" -m pip install --quiet --no-index --target site gpuferry-*-cp312-abi3-manylinux_2_28_*.whl

set -x
module=site/gpuferry/_native.abi3.so
[[ -e site/gpuferry/py.typed && -e site/gpuferry/_native.pyi && ! -e site/include ]]
[[ ! -e site/gpuferry.libs ]] # Where auditwheel puts a library that the platform lacks.
nm --dynamic --defined-only --format=just-symbols $module | diff - <(echo PyInit__native)
nm --dynamic --undefined-only --format=just-symbols $module | sed -n '/^cu/p' | diff - /dev/null
readelf --dynamic $module | sed -nE '/RPATH|RUNPATH/p' | diff - /dev/null
site/bin/gpuferry-run sh -c 'grep -q libgpuferry_run.so /proc/$$/maps'
readelf --dynamic site/bin/libgpuferry_run.so | sed -nE '/RPATH|RUNPATH|stdc\+\+|cuda/p' | diff - /dev/null
PYTHONPATH=site "$1" -S -m gpuferry --version | grep -E '^gpuferry [0-9]+\.[0-9]+\.[0-9]+$'
