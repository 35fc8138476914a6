apiVersion: shardwarden.io/v1alpha1
kind: ClickHouseCluster
metadata:
  name: events
spec:
  version: "25.8.10"
  shards: 2
  replicas: 2
  keeper:
    type: ZooKeeper
  placement:
    topologyZoneKey: topology.kubernetes.io/zone
