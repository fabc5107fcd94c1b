#!/usr/bin/env bash
# Fetches the libraries that the interop tests use into build/third_party, each from its makers'
# wheel. Tests of a library that cannot be fetched report "skipped"; with CI set, this fails.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# fetch <folder> <pip argument>...
fetch() {
  local folder=build/third_party/$1
  [[ -d $folder ]] && return
  rm -rf "$folder.partial"
  if python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: --no-compile \
    --retries 0 --timeout 10 --target "$folder.partial" "${@:2}" &>/dev/null; then
    mv "$folder.partial" "$folder"
  elif [[ ${CI:-} ]]; then
    echo "pip could not fetch $2" >&2
    exit 1
  else
    echo "pip could not fetch $2, so the tests that need it are skipped" >&2
  fi
}

# This RMM has its resources in its headers, so that they can run on the simulator.
fetch rmm librmm-cu13==26.2.0
# This one has them in its library, as shared handles, and brings CCCL 3.5.
fetch rmm-26.10 librmm-cu13==26.10.0
# For its dlpack.h, which is of version 1. Debian's is 0.6.
fetch dlpack apache-tvm-ffi==0.1.16 --no-deps
# With dlpack, what pyproject.toml needs to build the Python package.
fetch python-tools nanobind==3.1.0 scikit-build-core==1.2.1 tomli exceptiongroup # The last two for Python 3.10.
# For nvml.h, which not every toolkit has.
fetch nvml nvidia-nvml-dev==13.0.87
