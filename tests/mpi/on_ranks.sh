#!/usr/bin/env bash
# Usage: on_ranks.sh <count> <program> [argument]...
# Runs a program as MPI ranks on this machine alone, over shared memory. MPIEXEC names the launcher.
# The settings are Open MPI's; others ignore them.
set -euo pipefail

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm,gridengine,tm,lsf OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
export HWLOC_COMPONENTS=-gl,-opencl

# Ranks may outnumber cores, and each has threads of its own.
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=${OMPI_MCA_mpi_yield_when_idle:-1}
# When one rank fails, the others are ended at once.
export OMPI_MCA_odls_base_sigkill_timeout=0

# Launchers that start together race to make a shared session directory.
OMPI_MCA_orte_tmpdir_base=$(mktemp -d)
export OMPI_MCA_orte_tmpdir_base
trap 'rm -rf "$OMPI_MCA_orte_tmpdir_base"' EXIT

"${MPIEXEC:-mpiexec}" -n "$@" </dev/null
