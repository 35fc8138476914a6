apiVersion: shardwarden.io/v1alpha1
kind: SolrCloud
metadata:
  name: search
spec:
  version: 10.0.0
  replicas: 3
