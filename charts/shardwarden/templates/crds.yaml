{{- /* A template rather than crds/, which Helm never upgrades. */ -}}
{{- if .Values.crds.install }}
{{ .Files.Get "files/crds.yaml" }}
{{- end }}
