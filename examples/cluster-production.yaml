# Each shard has a copy in each of three zones, and talks TLS.
apiVersion: shardwarden.io/v1alpha1
kind: ValkeyCluster
metadata:
  name: orders
spec:
  version: 9.1.0
  shards: 6
  replicas: 2
  storage:
    size: 50Gi
  resources:
    requests: {cpu: "1", memory: 8Gi}
    limits: {memory: 8Gi}
  placement:
    topologyZoneKey: topology.kubernetes.io/zone
  podDisruptionBudget:
    mode: Shard
    maxUnavailable: 1
  tls:
    # Holds ca.crt too. The certificate must cover *.orders-members.<namespace>.svc.
    secretName: orders-tls
  config:
    maxmemory-policy: noeviction
  podTemplate:
    metadata:
      labels: {team: checkout}
