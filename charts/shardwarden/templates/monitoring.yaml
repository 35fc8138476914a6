{{- with .Values.monitoring }}
{{- $labels := merge (include "shardwarden.labels" $ | fromYaml) .labels | toYaml }}
{{- if .podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: shardwarden
  namespace: {{ $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "shardwarden.selector" $ | nindent 6 }}
  podMetricsEndpoints:
    # `namespace` is then the database's, not the operator's.
    - {port: metrics, honorLabels: true}
{{- end }}
{{- if .alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: shardwarden
  namespace: {{ $.Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec: {{- $.Files.Get "files/alerts.yaml" | replace "shardwarden_leader" (printf "shardwarden_leader{namespace=%q}" $.Release.Namespace) | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shardwarden-dashboard
  namespace: {{ $.Release.Namespace }}
  labels:
    grafana_dashboard: "1"
    {{- $labels | nindent 4 }}
data:
  shardwarden.json: {{ $.Files.Get "files/dashboard.yaml" | fromYaml | toJson | quote }}
{{- end }}
{{- end }}
