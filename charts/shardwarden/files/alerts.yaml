groups:
  - name: shardwarden
    rules:
      - alert: ShardwardenClusterUnavailable
        expr: max by (kind, namespace, name) (shardwarden_cluster_condition{type="Available"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A shard of {{ $labels.namespace }}/{{ $labels.name }} does not serve.
          description: See `kubectl shardwarden status {{ $labels.name }} -n {{ $labels.namespace }}`.
      - alert: ShardwardenClusterStalled
        expr: max by (kind, namespace, name) (shardwarden_cluster_condition{type="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ $labels.namespace }}/{{ $labels.name }} needs a person.
          description: The way out is in `kubectl shardwarden status {{ $labels.name }} -n {{ $labels.namespace }}`.
      - alert: ShardwardenMemberOutOfSync
        expr: sum by (kind, namespace, name) (shardwarden_cluster_members{state!~"InSync|Retiring"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A member of {{ $labels.namespace }}/{{ $labels.name }} has been out of sync for 30 minutes.
      - alert: ShardwardenDisruptionStuck
        expr: max by (kind, namespace, name) (shardwarden_cluster_oldest_disruption_seconds) > 1800
        labels: {severity: warning}
        annotations:
          summary: An eviction or restart in {{ $labels.namespace }}/{{ $labels.name }} has not ended in 30 minutes.
          description: Drains wait for it. Its pod may be waiting for a node that is still cordoned.
      - alert: ShardwardenHasNoLeader
        expr: absent(shardwarden_leader == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Shardwarden replica reconciles, so no database pod is brought back.
      - alert: ShardwardenApiCallsFailing
        expr: sum(rate(shardwarden_api_calls_total{outcome="error"}[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Shardwarden's calls to the API server keep failing.
