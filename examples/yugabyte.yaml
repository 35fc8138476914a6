apiVersion: shardwarden.io/v1alpha1
kind: YugabyteCluster
metadata:
  name: accounts
spec:
  version: 2025.1.2.0-b110
  replicationFactor: 3
  tserver:
    replicas: 3
