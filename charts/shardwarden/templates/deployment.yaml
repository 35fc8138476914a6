apiVersion: apps/v1
kind: Deployment
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "shardwarden.selector" . | nindent 6 }}
  strategy:
    # A surge pod would need a spare node.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  template:
    metadata:
      labels: {{- include "shardwarden.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: shardwarden
      enableServiceLinks: false
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {{- include "shardwarden.selector" . | nindent 18 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - operator
            - --namespace=$(POD_NAMESPACE)
            - --identity=$(POD_NAME)
            {{- with .Values.watchNamespace }}
            - --watch-namespace={{ . }}
            - --webhook-configuration={{ include "shardwarden.globalName" $ }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
          ports:
            - {name: https, containerPort: 9443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shardwarden
  namespace: {{ .Release.Namespace }}
  labels: {{- include "shardwarden.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "shardwarden.selector" . | nindent 6 }}
