# One primary, two replicas and three sentinels. The Service `queue` follows the primary;
# Sentinel clients ask the Service `queue-sentinel` for the master named `queue`.
apiVersion: shardwarden.io/v1alpha1
kind: ValkeySentinel
metadata:
  name: queue
spec:
  version: 9.1.0
  replicas: 2
  sentinel:
    replicas: 3
