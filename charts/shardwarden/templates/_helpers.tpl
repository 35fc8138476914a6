{{- define "shardwarden.selector" -}}
app.kubernetes.io/name: shardwarden
{{- end }}

{{- define "shardwarden.labels" -}}
{{ include "shardwarden.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
