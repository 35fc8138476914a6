#!/bin/bash
# apiserver.sh: start the API server and wait until it is ready. One that is running is killed first.
set -euo pipefail
# shellcheck source=lib/common.sh
source /srv/src/lib/common.sh
cd /srv

serve() {
  save_pid apiserver.pid
  exec kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address=10.200.0.1 \
    --service-cluster-ip-range=10.96.0.0/16 --authorization-mode=Node,RBAC --client-ca-file=pki/ca.crt \
    --tls-cert-file=pki/apiserver.crt --tls-private-key-file=pki/apiserver.key \
    --kubelet-client-certificate=pki/apiserver.crt --kubelet-client-key=pki/apiserver.key \
    --service-account-key-file=pki/sa.key --service-account-signing-key-file=pki/sa.key \
    --service-account-issuer=https://kubernetes.default.svc.cluster.local \
    --audit-policy-file=src/etc/audit.yaml --audit-log-path=log/audit.log \
    --kubelet-preferred-address-types=InternalIP --enable-aggregator-routing
}

port_is_free() { [[ -z $(ss -Hltn 'sport = 6443') ]]; }

if live_pid apiserver.pid >/dev/null; then kill_init apiserver.pid; fi
wait_for "the old one's last thread to let go of the port" port_is_free
serve </dev/null &>>log/apiserver.log &
wait_for "the API server" kubectl get --raw /readyz
