# Three shards, each a primary and a replica, on 10Gi volumes. The password is in the Secret cache-auth.
apiVersion: shardwarden.io/v1alpha1
kind: ValkeyCluster
metadata:
  name: cache
spec:
  version: 9.1.0
