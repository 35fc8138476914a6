# The chart turns this into Grafana's JSON.
uid: shardwarden
title: Shardwarden
schemaVersion: 39
refresh: 30s
time: {from: now-6h, to: now}
templating:
  list:
    - {name: source, label: Prometheus, type: datasource, query: prometheus}
panels:
  - title: Conditions
    type: state-timeline
    datasource: &source {type: prometheus, uid: $source}
    gridPos: {x: 0, y: 0, w: 24, h: 8}
    targets:
      - expr: max by (namespace, name, type) (shardwarden_cluster_condition)
        legendFormat: "{{namespace}}/{{name}} {{type}}"
  - title: Copies in sync, of the shard with the fewest
    type: timeseries
    datasource: *source
    gridPos: {x: 0, y: 8, w: 12, h: 8}
    targets:
      - expr: min by (namespace, name) (shardwarden_cluster_fewest_copies_in_sync)
        legendFormat: &cluster "{{namespace}}/{{name}}"
  - title: Oldest disruption
    type: timeseries
    datasource: *source
    gridPos: {x: 12, y: 8, w: 12, h: 8}
    fieldConfig: &seconds {defaults: {unit: s}}
    targets:
      - expr: max by (namespace, name) (shardwarden_cluster_oldest_disruption_seconds)
        legendFormat: *cluster
  - title: Verdicts a second
    type: timeseries
    datasource: *source
    gridPos: {x: 0, y: 16, w: 12, h: 8}
    targets:
      - expr: sum by (cause, verdict) (rate(shardwarden_verdicts_total[$__rate_interval]))
        legendFormat: "{{cause}}: {{verdict}}"
  - title: Time to answer an eviction, p99
    type: timeseries
    datasource: *source
    gridPos: {x: 12, y: 16, w: 12, h: 8}
    fieldConfig: *seconds
    targets:
      - expr: histogram_quantile(0.99, sum by (le, outcome) (rate(shardwarden_webhook_duration_seconds_bucket[$__rate_interval])))
        legendFormat: "{{outcome}}"
  - title: Handovers and rolls, median of the last hour
    type: timeseries
    datasource: *source
    gridPos: {x: 0, y: 24, w: 12, h: 8}
    fieldConfig: *seconds
    targets:
      - refId: A
        expr: histogram_quantile(0.5, sum by (le, kind) (rate(shardwarden_handover_duration_seconds_bucket[1h])))
        legendFormat: "{{kind}} handover"
      - refId: B
        expr: histogram_quantile(0.5, sum by (le, kind) (rate(shardwarden_roll_duration_seconds_bucket[1h])))
        legendFormat: "{{kind}} roll"
  - title: API calls a second
    type: timeseries
    datasource: *source
    gridPos: {x: 12, y: 24, w: 12, h: 8}
    targets:
      - expr: sum by (verb, outcome) (rate(shardwarden_api_calls_total[$__rate_interval]))
        legendFormat: "{{verb}} {{outcome}}"
