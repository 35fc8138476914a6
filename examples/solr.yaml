apiVersion: shardwarden.io/v1alpha1
kind: SolrCloud
metadata:
  name: search
spec:
  version: 9.7.0 # 10.0.0 stops serving for a while whenever a ZooKeeper server restarts
  replicas: 3
