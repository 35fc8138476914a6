image:
  # `./dev image` builds it; push it to a registry that your nodes can reach and name that here.
  repository: localhost/shardwarden
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Each replica needs a node of its own. Evictions of database pods fail while none is up.
replicas: 2

resources:
  requests:
    cpu: 50m
    memory: 64Mi

priorityClassName: ""
nodeSelector: {}
tolerations: []
podAnnotations: {}

crds:
  # Turn off to manage the CRDs yourself, from `shardwarden crds`. Uninstalling never deletes them.
  install: true

# Manage this one namespace, with a Role in place of rights to all. Empty means every namespace.
watchNamespace: ""

monitoring:
  # These two need the Prometheus Operator's CRDs.
  podMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # For all three, so that your Prometheus selects them.
  labels: {}
