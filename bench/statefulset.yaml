# The baseline: Valkey Cluster as a careful person would run it without an operator.
apiVersion: v1
kind: Service
metadata:
  name: plain-members
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: plain}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plain
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: plain}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: plain
spec:
  replicas: 0
  serviceName: plain-members
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: plain}
  template:
    metadata:
      labels: {app: plain}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: plain}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: valkey
          image: docker.io/valkey/valkey:9.1.0
          command: [sh, -c]
          args:
            - >-
              exec valkey-server
              --cluster-enabled yes
              --cluster-announce-ip $(POD_IP)
              --cluster-announce-hostname $(POD_NAME).plain-members.$(POD_NAMESPACE).svc
              --cluster-preferred-endpoint-type hostname
              --cluster-allow-replica-migration no
              --cluster-require-full-coverage no
              --appendonly yes
              --repl-diskless-sync-delay 0
              --shutdown-on-sigterm failover
              --protected-mode no
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
          readinessProbe:
            tcpSocket: {port: 6379}
            periodSeconds: 1
          volumeMounts:
            - {name: data, mountPath: /data}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: shared
        resources:
          requests: {storage: 10Gi}
