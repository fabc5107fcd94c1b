#!/usr/bin/env bash
# Fetches the headers of older and newer CUDA versions, which the compile tests use, into
# build/third_party.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

platform=linux-64
[[ $(uname -m) == aarch64 ]] && platform=linux-aarch64

# fetch <version> <the package that holds crt/>
fetch() {
  local folder=$PWD/build/third_party/cuda-$1
  [[ -d $folder ]] && return
  rm -rf "$folder.partial"
  micromamba create --quiet --yes --prefix "$folder.partial" --channel conda-forge \
    "cuda-version=$1" "cuda-cudart-dev_$platform" "$2_$platform"
  cp -RL "$folder.partial"/targets/*/include "$folder"
  rm -rf "$folder.partial"
}

fetch 12.0 cuda-nvcc-dev
fetch 12.8 cuda-crt-dev
fetch 13.2 cuda-crt-dev
