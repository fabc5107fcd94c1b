#!/usr/bin/env bash
# Fetches MPICH from conda-forge into build/third_party, where it does not disturb the system's MPI.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

folder=$PWD/build/third_party/mpich
[[ -x $folder/bin/mpiexec ]] || micromamba create --quiet --yes --prefix "$folder" --channel conda-forge mpich=5.0 >/dev/null
