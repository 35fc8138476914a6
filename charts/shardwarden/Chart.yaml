apiVersion: v2
name: shardwarden
description: Rolls, drains and scales Valkey, Solr, ClickHouse, Qdrant and YugabyteDB without losing a write
type: application
version: 0.1.0
appVersion: 0.1.0
# The webhook's matchConditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
