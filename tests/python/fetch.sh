#!/usr/bin/env bash
# fetch.sh <environment>...: fetches into build/third_party what builds the wheel (wheel-tools), or
# what tests it (frameworks). Without them its tests report "skipped"; with CI set, this fails.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

create() { micromamba create --quiet --yes --prefix "$folder" --channel conda-forge pip "$@"; }
add() { "$folder/bin/python" -m pip install --quiet --only-binary :all: --retries 0 --timeout 10 "$@"; }

fill() {
  case $1 in
    wheel-tools) # The sysroot decides the oldest glibc that the wheel runs on.
      create python=3.12 gxx_linux-64=14 sysroot_linux-64=2.28 && add auditwheel patchelf ;;
    frameworks) # A newer Python than the one that builds the wheel, which is for both.
      create python=3.13 pytorch-cpu=2.14 && add jax pyarrow ml_dtypes numpy pytest==9.2.0 ;;
    *) return 1 ;;
  esac
}

for name; do
  folder=$PWD/build/third_party/$name
  [[ -e $folder/complete ]] && continue
  rm -rf "$folder"
  if fill "$name" &>/dev/null; then
    touch "$folder/complete"
  elif [[ ${CI:-} ]]; then
    echo "micromamba and pip could not fetch $name" >&2
    exit 1
  else
    echo "micromamba and pip could not fetch $name, so the tests that need it are skipped" >&2
  fi
done
