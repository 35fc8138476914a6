apiVersion: v1
kind: Service
metadata:
  name: shardwarden-webhook
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
spec:
  selector: {{- include "shardwarden.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: 9443}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ include "shardwarden.globalName" . }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
webhooks:
  - name: eviction.shardwarden.io
    admissionReviewVersions: [v1]
    # The operator makes its own certificate and fills in caBundle.
    clientConfig:
      service: {namespace: {{ .Release.Namespace }}, name: shardwarden-webhook, path: /eviction}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/eviction], operations: [CREATE]}
    {{- with .Values.watchNamespace }}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ . | quote }}}
    {{- end }}
    # An Eviction carries no labels. Matching by name keeps other pods evictable while the operator is down.
    matchConditions:
      - name: is-a-member
        expression: request.name.matches('^.+-(valkey|sentinel|solr|zookeeper|clickhouse|keeper|qdrant|master|tserver)-n[0-9]+$')
    failurePolicy: Fail
    sideEffects: NoneOnDryRun
    timeoutSeconds: 30
