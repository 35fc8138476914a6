apiVersion: shardwarden.io/v1alpha1
kind: SolrCloud
metadata:
  name: search
spec:
  version: 9.7.0 # 10.0.0 can stop serving for a while when a ZooKeeper server restarts
  replicas: 3
