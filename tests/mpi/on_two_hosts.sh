#!/usr/bin/env bash
# Usage: on_two_hosts.sh <count> <program> [argument]...
# Runs a program as MPICH ranks on two hosts, the first half of them on one. The hosts are network
# namespaces with a name and a /dev/shm each, joined by a virtual cable and to nothing else. Exits
# with 4 where those cannot be made. MPIEXEC names the launcher.
set -euo pipefail

case $1 in
  -x) # The launcher calls this as it would ssh: -x <host> <command>...
    [[ $2 == 10.0.0.1 ]] && exec sh -c "${*:3}"
    exec nsenter --target "$SECOND_HOST" --net --uts --mount --wd="$PWD" sh -c "${*:3}"
    ;;
  --on-first-host) shift ;;
  *)
    isolated=(unshare --map-root-user --net --uts --mount)
    if ! "${isolated[@]}" sh -c 'ip link add name one type veth peer name two && mount -t tmpfs none /dev/shm'; then
      echo "SKIPPED: network namespaces cannot be made here"
      exit 4
    fi
    exec "${isolated[@]}" "$0" --on-first-host "$@"
    ;;
esac

unshare --net --uts --mount sleep 900 &
export SECOND_HOST=$!
trap 'kill "$SECOND_HOST"' EXIT
until [[ $(<"/proc/$SECOND_HOST/comm") == sleep ]]; do sleep 0.01; done

ip link add name wire type veth peer name wire netns "$SECOND_HOST"
for host in 10.0.0.1 10.0.0.2; do
  "$0" -x $host "hostname $host && mount -t tmpfs none /dev/shm && ip link set lo up &&
    ip address add $host/24 dev wire && ip link set wire addrgenmode none && ip link set wire up"
done
for host in 10.0.0.1 10.0.0.2; do
  "$0" -x $host "until ip link show wire | grep -q 'state UP'; do sleep 0.05; done"
done

export HWLOC_COMPONENTS=-gl,-opencl FI_PROVIDER=tcp FI_TCP_IFACE=wire UCX_TLS=self,sm,tcp UCX_NET_DEVICES=wire
"${MPIEXEC:-mpiexec}" -launcher ssh -launcher-exec "$(realpath "$0")" -iface wire \
  -hosts "10.0.0.1:$(($1 / 2)),10.0.0.2:$(($1 - $1 / 2))" -n "$@" </dev/null
