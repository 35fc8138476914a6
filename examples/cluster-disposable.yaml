# A cache whose contents may be dropped: no volumes, no replicas, nothing copied before a pod goes.
apiVersion: shardwarden.io/v1alpha1
kind: ValkeyCluster
metadata:
  name: pages
spec:
  version: 9.1.0
  replicas: 0
  storage:
    ephemeral: true
    disposable: true
  resources:
    limits: {memory: 1Gi}
  config:
    maxmemory-policy: allkeys-lru
