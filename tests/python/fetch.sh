#!/usr/bin/env bash
# fetch.sh <environment>...: fetches into build/third_party what builds the wheel (wheel-tools), or
# what tests it (frameworks, then mpi4py), or a bare interpreter (python-3.N), or what builds
# the other packages (conan, rattler-build). Without them their tests report "skipped"; with CI set,
# this fails.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

platform=linux-64
[[ $(uname -m) == aarch64 ]] && platform=linux-aarch64

create() { micromamba create --quiet --yes --prefix "$folder" --channel conda-forge pip "$@"; }
add() { "$folder/bin/python" -m pip install --quiet --only-binary :all: --retries 0 --timeout 10 "$@"; }

fill() {
  case $1 in
    wheel-tools)
      # The sysroot decides the oldest glibc that the wheel runs on. As it comes, the compiler
      # would also make the module look for libraries in this folder.
      create python=3.12 "gxx_$platform=14" "sysroot_$platform=2.28" &&
        sed -i 's/%{!static:-rpath [^}]*}//' "$folder"/lib/gcc/*/*/specs &&
        add auditwheel==6.8.2 patchelf
      ;;
    frameworks)
      # A newer Python than the one that builds the wheel, which must serve both.
      create python=3.13 pytorch-cpu=2.14 &&
        add jax==0.12.2 pyarrow==27.0.0 ml_dtypes==0.7.0 numpy==2.5.4 pytest==9.2.0
      ;;
    mpi4py)
      build/third_party/frameworks/bin/python -m pip install --quiet --only-binary :all: --retries 0 \
        --timeout 10 --target "$folder" mpi4py==4.1.2
      ;;
    python-3.*) micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "${1/-/=}" ;;
    conan) create python=3.12 && add conan==2.36.0 ;;
    rattler-build) micromamba create --quiet --yes --prefix "$folder" --channel conda-forge rattler-build=0.63 ;;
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
