{{- $name := include "shardwarden.globalName" . }}
{{- $kind := ternary "ClusterRole" "Role" (empty .Values.watchNamespace) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: shardwarden-databases
  {{- with .Values.watchNamespace }}
  namespace: {{ . | quote }}
  {{- end }}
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
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
{{ include "shardwarden.binding" (list . $kind "shardwarden-databases" .Values.watchNamespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, patch]
---
{{ include "shardwarden.binding" (list . "ClusterRole" $name "") }}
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
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [shardwarden-webhook]
    verbs: [get, patch]
---
{{ include "shardwarden.binding" (list . "Role" "shardwarden" .Release.Namespace) }}
