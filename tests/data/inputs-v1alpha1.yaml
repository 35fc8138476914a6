# By kind: specs, and the inputs that the pods of each pool carry. Pods in the field have these, so none ever changes.
parts:
  - &resources {limits: {memory: 1Gi}}
  - &template {spec: {priority: 1}}
  - &rack {topologyZoneKey: rack}
  - &files [{path: a.conf, secretName: a}]
  - &restarted {annotations: {shardwarden.io/restartedAt: noon}}
ValkeyCluster:
  - metadata: *restarted
    spec: {version: "9.1.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, shards: 3, tls: {secretName: tls}, config: {databases: 4, hz: 20}}
    inputs:
      valkey: {version: "9.1.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
               configFiles: *files, filesDigest: files, restartedAt: noon,
               tls: {secretName: tls}, settings: {databases: "4"}, username: app}
ValkeySentinel:
  - metadata: *restarted
    spec: {version: "9.1.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, replicas: 2, sentinel: {resources: *resources, podTemplate: *template}}
    inputs:
      valkey: {version: "9.1.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
               configFiles: *files, filesDigest: files, restartedAt: noon,
               username: app}
      sentinel: {version: "9.1.0", image: mine, username: app,
                 resources: *resources, podTemplate: *template, placement: *rack, restartedAt: noon}
SolrCloud:
  - metadata: *restarted
    spec: {version: "10.0.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, solrAddressability: {podPort: 8983}, modules: [ltr], config: {a: b},
           zookeeper: {image: zk, resources: *resources, podTemplate: *template}}
    inputs:
      solr: {version: "10.0.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
             configFiles: *files, filesDigest: files, restartedAt: noon,
             solrAddressability: {podPort: 8983}, modules: [ltr], config: {a: b}}
      zookeeper: {image: zk, resources: *resources, podTemplate: *template, placement: *rack, restartedAt: noon}
  - metadata: *restarted
    spec: {version: "10.0.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, zookeeper: {connectString: "zk:2181/solr", secretName: zk}}
    inputs:
      solr: {version: "10.0.0", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
             configFiles: *files, filesDigest: files, restartedAt: noon,
             zookeeper: {connectString: "zk:2181/solr"}}
ClickHouseCluster:
  - metadata: *restarted
    spec: {version: "25.8.10", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, config: {a: b}, keeper: {type: Keeper, resources: *resources, podTemplate: *template}}
    inputs:
      clickhouse: {version: "25.8.10", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
                   configFiles: *files, filesDigest: files, restartedAt: noon,
                   config: {a: b}}
      keeper: {version: "25.8.10", resources: *resources, podTemplate: *template, placement: *rack, restartedAt: noon}
QdrantCluster:
  - metadata: *restarted
    spec: {version: "1.18.3", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, size: 3, config: {a: b}}
    inputs:
      qdrant: {version: "1.18.3", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
               configFiles: *files, filesDigest: files, restartedAt: noon,
               config: {a: b}, keyDigest: 1f3c6355a5fcc224ff4c525bfc37250c463c88da4dab7b8362b81841e358f9fa}
YugabyteCluster:
  - metadata: *restarted
    spec: {version: "2025.1.2.0-b110", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
           configFiles: *files, config: {a: b}, master: {config: {c: d}, resources: *resources, podTemplate: *template}}
    inputs:
      tserver: {version: "2025.1.2.0-b110", image: mine, resources: *resources, podTemplate: *template, placement: *rack,
                configFiles: *files, filesDigest: files, restartedAt: noon,
                config: {a: b}}
      master: {version: "2025.1.2.0-b110", image: mine, configFiles: *files, filesDigest: files, config: {c: d},
               resources: *resources, podTemplate: *template, placement: *rack, restartedAt: noon}
