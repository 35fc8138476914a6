{{- define "shardwarden.selector" -}}
app.kubernetes.io/name: shardwarden
{{- end }}

{{- define "shardwarden.labels" -}}
{{ include "shardwarden.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- /* The name of what is not namespaced, so that several namespaces can each have an operator. */ -}}
{{- define "shardwarden.globalName" -}}
shardwarden{{ with .Values.watchNamespace }}-{{ . }}{{ end }}
{{- end }}

{{- /* Takes the root, a kind, a name and a namespace, and writes the binding for that role. */ -}}
{{- define "shardwarden.binding" -}}
{{- $root := index . 0 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ index . 1 }}Binding
metadata:
  name: {{ index . 2 }}
  {{- with index . 3 }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "shardwarden.labels" $root | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ index . 1 }}, name: {{ index . 2 }}}
subjects:
  - {kind: ServiceAccount, name: shardwarden, namespace: {{ $root.Release.Namespace | quote }}}
{{- end }}
