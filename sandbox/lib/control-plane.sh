#!/bin/bash
# control-plane.sh STATE HOME SRC: process 1 of the sandbox. Sets up its mounts, network and control plane.
set -euo pipefail
# shellcheck source=lib/common.sh
source "$3/lib/common.sh"
(($$ == 1)) || die "only 'sandbox up' may start this"
save_pid "$1/pid"

mount -n --bind "$2" "$1/home"
mount -n --bind "$3" "$1/src"
mount -n --rbind "$1" /srv
cd /srv
mount -n --bind src/etc/resolv.conf /etc/resolv.conf
mount -n -t tmpfs tmpfs /run
guarded_proc
findmnt -Rnlo TARGET /sys | xargs -n1 mount -o remount,bind,ro
[[ -d /sys/fs/cgroup/unified ]] && mount -t tmpfs tmpfs /sys/fs/cgroup/unified

hostname control-plane
ip link set lo up
ip link add br0 address 02:00:00:00:00:01 up type bridge
ip address add 10.200.0.1/24 dev br0
ip route add 10.96.0.0/16 dev br0
for node in nodes/*; do ip route add "10.244.${node##*-}.0/24" via "10.200.0.1${node##*-}"; done
[[ -d /proc/sys/net/bridge ]] && echo 0 >/proc/sys/net/bridge/bridge-nf-call-iptables

daemon etcd etcd --data-dir=etcd --unsafe-no-fsync
bash src/lib/apiserver.sh
unthrottled=(--kube-api-qps=500 --kube-api-burst=1000)
daemon controller-manager kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 \
  --root-ca-file=pki/ca.crt --service-account-private-key-file=pki/sa.key \
  --flex-volume-plugin-dir=/run/flex --node-monitor-grace-period=16s "${unthrottled[@]}"
daemon scheduler kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 "${unthrottled[@]}"
daemon coredns coredns -conf src/etc/Corefile
kube_proxy node-1 10.200.0.1 # without the name of a real Node it waits 30 s
kubectl create -f src/etc/storage.yaml
daemon provisioner python3 src/lib/provisioner.py
touch booted
exec catatonit -P
