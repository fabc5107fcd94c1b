#!/usr/bin/env bash
# Usage: on_ranks.sh <count> <program> [argument]...
# Runs a program as MPI ranks on this machine alone, over shared memory. MPIEXEC names the launcher.
# Each MPI ignores the others' settings.
set -euo pipefail

# Launchers that start together race to make a shared session directory.
session=$(mktemp -d)
trap 'rm -rf "$session"' EXIT
export HWLOC_COMPONENTS=-gl,-opencl

# Open MPI. Ranks may outnumber cores, and each has threads of its own.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_btl=${OMPI_MCA_btl:-self,vader} OMPI_MCA_osc=sm
export OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any # Or pml=ucx needs a network card.
export OMPI_MCA_mpi_yield_when_idle=${OMPI_MCA_mpi_yield_when_idle:-1}

if "${MPIEXEC:-mpiexec}" --version | grep -q 'Open MPI) [5-9]'; then
  export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
  export PRTE_MCA_prte_tmpdir_base=$session
else
  export OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm,gridengine,tm,lsf OMPI_MCA_oob_tcp_if_include=lo
  export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  export OMPI_MCA_orte_tmpdir_base=$session
  export OMPI_MCA_odls_base_sigkill_timeout=0 # When one rank fails, the others are ended at once.
fi

# MPICH.
export HYDRA_LAUNCHER=fork HYDRA_IFACE=lo FI_TCP_IFACE=lo UCX_TLS=${UCX_TLS:-self,sm}

"${MPIEXEC:-mpiexec}" -n "$@" </dev/null
