apiVersion: v1
kind: ServiceAccount
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shardwarden
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
rules:
  - apiGroups: [shardwarden.io]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [shardwarden.io]
    resources: ["*/status", "*/finalizers"]
    verbs: [update]
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims, services, configmaps, secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [shardwarden]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shardwarden
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shardwarden}
subjects:
  - {kind: ServiceAccount, name: shardwarden, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shardwarden}
subjects:
  - {kind: ServiceAccount, name: shardwarden, namespace: {{ .Release.Namespace }}}
