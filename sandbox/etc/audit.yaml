# Records what pods write to the API, so that a test can tell a quiet operator from one that writes no-ops.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    userGroups: [system:serviceaccounts]
    verbs: [create, update, patch, delete]
