---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: valkeyclusters.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: ValkeyCluster
    plural: valkeyclusters
    singular: valkeycluster
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.shards"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: shards
          type: integer
          jsonPath: ".spec.shards"
        - name: replicas
          type: integer
          jsonPath: ".spec.replicas"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: "Valkey in cluster mode: slots spread over shards, each with a primary and its replicas."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: TLS for clients and between members. It is chosen when the cluster is created.
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                shards:
                  type: integer
                  format: int32
                  description: How many shards share the slots. On a change, slots move until they are even; the highest shards go first.
                  minimum: 1
                  maximum: 128
                  default: 3
                replicas:
                  type: integer
                  format: int32
                  description: The copies of each shard besides its primary.
                  minimum: 0
                  maximum: 7
                  default: 1
                config:
                  type: object
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                  description: Valkey's own settings. One is applied live where Valkey allows it, to a single member first. The others, appendonly, and the removal of a setting take a roll. Quote "yes" and "no".
                  maxProperties: 128
                  x-kubernetes-validations:
                    - rule: "!('aclfile' in self)"
                      message: aclfile is controlled by the operator
                    - rule: "!('appenddirname' in self)"
                      message: appenddirname is controlled by the operator
                    - rule: "!('appendfilename' in self)"
                      message: appendfilename is controlled by the operator
                    - rule: "!('bind' in self)"
                      message: bind is controlled by the operator
                    - rule: "!('cluster-allow-replica-migration' in self)"
                      message: cluster-allow-replica-migration is controlled by the operator
                    - rule: "!('cluster-announce-bus-port' in self)"
                      message: cluster-announce-bus-port is controlled by the operator
                    - rule: "!('cluster-announce-hostname' in self)"
                      message: cluster-announce-hostname is controlled by the operator
                    - rule: "!('cluster-announce-ip' in self)"
                      message: cluster-announce-ip is controlled by the operator
                    - rule: "!('cluster-announce-port' in self)"
                      message: cluster-announce-port is controlled by the operator
                    - rule: "!('cluster-announce-tls-port' in self)"
                      message: cluster-announce-tls-port is controlled by the operator
                    - rule: "!('cluster-config-file' in self)"
                      message: cluster-config-file is controlled by the operator
                    - rule: "!('cluster-enabled' in self)"
                      message: cluster-enabled is controlled by the operator
                    - rule: "!('cluster-port' in self)"
                      message: cluster-port is controlled by the operator
                    - rule: "!('cluster-preferred-endpoint-type' in self)"
                      message: cluster-preferred-endpoint-type is controlled by the operator
                    - rule: "!('cluster-replica-validity-factor' in self)"
                      message: cluster-replica-validity-factor is controlled by the operator
                    - rule: "!('cluster-slave-validity-factor' in self)"
                      message: cluster-slave-validity-factor is controlled by the operator
                    - rule: "!('daemonize' in self)"
                      message: daemonize is controlled by the operator
                    - rule: "!('dbfilename' in self)"
                      message: dbfilename is controlled by the operator
                    - rule: "!('dir' in self)"
                      message: dir is controlled by the operator
                    - rule: "!('include' in self)"
                      message: include is controlled by the operator
                    - rule: "!('loadmodule' in self)"
                      message: loadmodule is controlled by the operator
                    - rule: "!('masterauth' in self)"
                      message: masterauth is controlled by the operator
                    - rule: "!('masteruser' in self)"
                      message: masteruser is controlled by the operator
                    - rule: "!('port' in self)"
                      message: port is controlled by the operator
                    - rule: "!('primaryauth' in self)"
                      message: primaryauth is controlled by the operator
                    - rule: "!('primaryuser' in self)"
                      message: primaryuser is controlled by the operator
                    - rule: "!('proc-title-template' in self)"
                      message: proc-title-template is controlled by the operator
                    - rule: "!('protected-mode' in self)"
                      message: protected-mode is controlled by the operator
                    - rule: "!('rename-command' in self)"
                      message: rename-command is controlled by the operator
                    - rule: "!('replica-announce-ip' in self)"
                      message: replica-announce-ip is controlled by the operator
                    - rule: "!('replica-announce-port' in self)"
                      message: replica-announce-port is controlled by the operator
                    - rule: "!('replica-announced' in self)"
                      message: replica-announced is controlled by the operator
                    - rule: "!('replica-priority' in self)"
                      message: replica-priority is controlled by the operator
                    - rule: "!('replica-read-only' in self)"
                      message: replica-read-only is controlled by the operator
                    - rule: "!('replicaof' in self)"
                      message: replicaof is controlled by the operator
                    - rule: "!('requirepass' in self)"
                      message: requirepass is controlled by the operator
                    - rule: "!('shutdown-on-sigterm' in self)"
                      message: shutdown-on-sigterm is controlled by the operator
                    - rule: "!('slave-announce-ip' in self)"
                      message: slave-announce-ip is controlled by the operator
                    - rule: "!('slave-announce-port' in self)"
                      message: slave-announce-port is controlled by the operator
                    - rule: "!('slave-priority' in self)"
                      message: slave-priority is controlled by the operator
                    - rule: "!('slave-read-only' in self)"
                      message: slave-read-only is controlled by the operator
                    - rule: "!('slaveof' in self)"
                      message: slaveof is controlled by the operator
                    - rule: "!('tls-auth-clients' in self)"
                      message: tls-auth-clients is controlled by the operator
                    - rule: "!('tls-ca-cert-file' in self)"
                      message: tls-ca-cert-file is controlled by the operator
                    - rule: "!('tls-cert-file' in self)"
                      message: tls-cert-file is controlled by the operator
                    - rule: "!('tls-cluster' in self)"
                      message: tls-cluster is controlled by the operator
                    - rule: "!('tls-key-file' in self)"
                      message: tls-key-file is controlled by the operator
                    - rule: "!('tls-port' in self)"
                      message: tls-port is controlled by the operator
                    - rule: "!('tls-replication' in self)"
                      message: tls-replication is controlled by the operator
                    - rule: "!('user' in self)"
                      message: user is controlled by the operator
                    - rule: self.all(key, key.matches('^[a-z][-._a-z0-9]*$'))
                      message: a setting's name is in lower case, such as maxmemory-policy
                    - rule: "!('appendonly' in self) || self['appendonly'] == 'yes' || self['appendonly'] == 'no'"
                      message: appendonly is "yes" or "no", in quotes
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.replicas + 1 : self.shards * (self.replicas + 1))"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: int(self.spec.version.split('.')[0]) >= 9
              message: "spec.version must be Valkey 9.0 or later: older ones cannot move slots or fail over without losing writes"
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || int(self.spec.version.split('.')[0]) >= int(oldSelf.status.version.split('.')[0])
              message: spec.version cannot go back to an older major version than status.version, which has written the data
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: valkeysentinels.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: ValkeySentinel
    plural: valkeysentinels
    singular: valkeysentinel
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.replicas"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: replicas
          type: integer
          jsonPath: ".spec.replicas"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: One Valkey primary with replicas, and sentinels that elect its successor.
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: TLS for clients and between members. It is chosen when the cluster is created.
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                replicas:
                  type: integer
                  format: int32
                  description: The servers besides the primary.
                  minimum: 0
                  maximum: 15
                  default: 2
                sentinel:
                  type: object
                  properties:
                    replicas:
                      type: integer
                      format: int32
                      description: How many members. Three can lose one, and five can lose two.
                      minimum: 1
                      maximum: 9
                      default: 3
                    storage:
                      type: object
                      properties:
                        size:
                          type: string
                          description: The size of each member's volume; 1Gi if unset.
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                              message: must be a quantity above zero, such as 10Gi
                        storageClassName:
                          type: string
                          description: The volumes' class; that of spec.storage if unset.
                      description: These members always have volumes, since they vote.
                    resources:
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. CPU and memory have small defaults.
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. The engine's memory setting follows the memory limit.
                      x-kubernetes-validations:
                        - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                          message: the cpu request must not exceed its limit
                        - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                          message: the memory request must not exceed its limit
                      description: The resources of a member's container.
                    podTemplate:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As spec.podTemplate, for this pool.
                  description: The sentinels, which elect a new primary.
                  default: {}
                config:
                  type: object
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                  description: Valkey's own settings. One is applied live where Valkey allows it, to a single member first. The others, appendonly, and the removal of a setting take a roll. Quote "yes" and "no".
                  maxProperties: 128
                  x-kubernetes-validations:
                    - rule: "!('aclfile' in self)"
                      message: aclfile is controlled by the operator
                    - rule: "!('appenddirname' in self)"
                      message: appenddirname is controlled by the operator
                    - rule: "!('appendfilename' in self)"
                      message: appendfilename is controlled by the operator
                    - rule: "!('bind' in self)"
                      message: bind is controlled by the operator
                    - rule: "!('cluster-allow-replica-migration' in self)"
                      message: cluster-allow-replica-migration is controlled by the operator
                    - rule: "!('cluster-announce-bus-port' in self)"
                      message: cluster-announce-bus-port is controlled by the operator
                    - rule: "!('cluster-announce-hostname' in self)"
                      message: cluster-announce-hostname is controlled by the operator
                    - rule: "!('cluster-announce-ip' in self)"
                      message: cluster-announce-ip is controlled by the operator
                    - rule: "!('cluster-announce-port' in self)"
                      message: cluster-announce-port is controlled by the operator
                    - rule: "!('cluster-announce-tls-port' in self)"
                      message: cluster-announce-tls-port is controlled by the operator
                    - rule: "!('cluster-config-file' in self)"
                      message: cluster-config-file is controlled by the operator
                    - rule: "!('cluster-enabled' in self)"
                      message: cluster-enabled is controlled by the operator
                    - rule: "!('cluster-port' in self)"
                      message: cluster-port is controlled by the operator
                    - rule: "!('cluster-preferred-endpoint-type' in self)"
                      message: cluster-preferred-endpoint-type is controlled by the operator
                    - rule: "!('cluster-replica-validity-factor' in self)"
                      message: cluster-replica-validity-factor is controlled by the operator
                    - rule: "!('cluster-slave-validity-factor' in self)"
                      message: cluster-slave-validity-factor is controlled by the operator
                    - rule: "!('daemonize' in self)"
                      message: daemonize is controlled by the operator
                    - rule: "!('dbfilename' in self)"
                      message: dbfilename is controlled by the operator
                    - rule: "!('dir' in self)"
                      message: dir is controlled by the operator
                    - rule: "!('include' in self)"
                      message: include is controlled by the operator
                    - rule: "!('loadmodule' in self)"
                      message: loadmodule is controlled by the operator
                    - rule: "!('masterauth' in self)"
                      message: masterauth is controlled by the operator
                    - rule: "!('masteruser' in self)"
                      message: masteruser is controlled by the operator
                    - rule: "!('port' in self)"
                      message: port is controlled by the operator
                    - rule: "!('primaryauth' in self)"
                      message: primaryauth is controlled by the operator
                    - rule: "!('primaryuser' in self)"
                      message: primaryuser is controlled by the operator
                    - rule: "!('proc-title-template' in self)"
                      message: proc-title-template is controlled by the operator
                    - rule: "!('protected-mode' in self)"
                      message: protected-mode is controlled by the operator
                    - rule: "!('rename-command' in self)"
                      message: rename-command is controlled by the operator
                    - rule: "!('replica-announce-ip' in self)"
                      message: replica-announce-ip is controlled by the operator
                    - rule: "!('replica-announce-port' in self)"
                      message: replica-announce-port is controlled by the operator
                    - rule: "!('replica-announced' in self)"
                      message: replica-announced is controlled by the operator
                    - rule: "!('replica-priority' in self)"
                      message: replica-priority is controlled by the operator
                    - rule: "!('replica-read-only' in self)"
                      message: replica-read-only is controlled by the operator
                    - rule: "!('replicaof' in self)"
                      message: replicaof is controlled by the operator
                    - rule: "!('requirepass' in self)"
                      message: requirepass is controlled by the operator
                    - rule: "!('shutdown-on-sigterm' in self)"
                      message: shutdown-on-sigterm is controlled by the operator
                    - rule: "!('slave-announce-ip' in self)"
                      message: slave-announce-ip is controlled by the operator
                    - rule: "!('slave-announce-port' in self)"
                      message: slave-announce-port is controlled by the operator
                    - rule: "!('slave-priority' in self)"
                      message: slave-priority is controlled by the operator
                    - rule: "!('slave-read-only' in self)"
                      message: slave-read-only is controlled by the operator
                    - rule: "!('slaveof' in self)"
                      message: slaveof is controlled by the operator
                    - rule: "!('tls-auth-clients' in self)"
                      message: tls-auth-clients is controlled by the operator
                    - rule: "!('tls-ca-cert-file' in self)"
                      message: tls-ca-cert-file is controlled by the operator
                    - rule: "!('tls-cert-file' in self)"
                      message: tls-cert-file is controlled by the operator
                    - rule: "!('tls-cluster' in self)"
                      message: tls-cluster is controlled by the operator
                    - rule: "!('tls-key-file' in self)"
                      message: tls-key-file is controlled by the operator
                    - rule: "!('tls-port' in self)"
                      message: tls-port is controlled by the operator
                    - rule: "!('tls-replication' in self)"
                      message: tls-replication is controlled by the operator
                    - rule: "!('user' in self)"
                      message: user is controlled by the operator
                    - rule: self.all(key, key.matches('^[a-z][-._a-z0-9]*$'))
                      message: a setting's name is in lower case, such as maxmemory-policy
                    - rule: "!('appendonly' in self) || self['appendonly'] == 'yes' || self['appendonly'] == 'no'"
                      message: appendonly is "yes" or "no", in quotes
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.replicas + 1 : self.replicas + 1)"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: int(self.spec.version.split('.')[0]) >= 9
              message: "spec.version must be Valkey 9.0 or later: older ones cannot move slots or fail over without losing writes"
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || int(self.spec.version.split('.')[0]) >= int(oldSelf.status.version.split('.')[0])
              message: spec.version cannot go back to an older major version than status.version, which has written the data
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: solrclouds.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: SolrCloud
    plural: solrclouds
    singular: solrcloud
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.replicas"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: replicas
          type: integer
          jsonPath: ".spec.replicas"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: "SolrCloud: Solr nodes that share the replicas of your collections, and their ZooKeeper."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: "Rejected: this kind has no TLS."
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                replicas:
                  type: integer
                  format: int32
                  description: How many Solr nodes. A node that goes has its replicas moved off first, and a new one takes its share.
                  minimum: 1
                  maximum: 256
                  default: 3
                solrAddressability:
                  type: object
                  properties:
                    podPort:
                      type: integer
                      format: int32
                      description: The port that the nodes listen on, which is part of their names. A change rolls them. The Service keeps port 8983.
                      minimum: 2024
                      maximum: 65535
                      default: 8983
                  description: How the nodes are reached.
                  default: {}
                modules:
                  type: array
                  items:
                    type: string
                    pattern: ^[a-z][-a-z0-9]*$
                  description: The Solr modules to load, such as ltr. A change rolls the nodes.
                  maxItems: 32
                zookeeper:
                  type: object
                  properties:
                    replicas:
                      type: integer
                      format: int32
                      description: How many members. Three can lose one, and five can lose two.
                      minimum: 1
                      maximum: 9
                      default: 3
                    storage:
                      type: object
                      properties:
                        size:
                          type: string
                          description: The size of each member's volume; 1Gi if unset.
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                              message: must be a quantity above zero, such as 10Gi
                        storageClassName:
                          type: string
                          description: The volumes' class; that of spec.storage if unset.
                      description: These members always have volumes, since they vote.
                    resources:
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. CPU and memory have small defaults.
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. The engine's memory setting follows the memory limit.
                      x-kubernetes-validations:
                        - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                          message: the cpu request must not exceed its limit
                        - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                          message: the memory request must not exceed its limit
                      description: The resources of a member's container.
                    podTemplate:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As spec.podTemplate, for this pool.
                    image:
                      type: string
                      description: An image to run in place of the official one, with the same layout.
                    connectString:
                      type: string
                      description: An ensemble of your own, as host:port,host:port/chroot. The operator then runs none, and must reach yours.
                      maxLength: 2000
                      pattern: ^[-.A-Za-z0-9]+:[0-9]{1,5}(,[-.A-Za-z0-9]+:[0-9]{1,5})*(/[-_A-Za-z0-9][-._A-Za-z0-9]*)+$
                    secretName:
                      type: string
                      description: "With connectString: a Secret with the `username` and `password` of a digest login, to which all that Solr stores is then restricted."
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || has(self.connectString)"
                      message: secretName needs a connectString
                    - rule: "!has(self.connectString) || (!has(self.image) && !has(self.storage) && !has(self.resources) && !has(self.podTemplate))"
                      message: an ensemble of your own takes no image, storage, resources or podTemplate
                    - rule: has(self.connectString) == has(oldSelf.connectString) && has(self.secretName) == has(oldSelf.secretName)
                      message: connectString and secretName cannot be added or removed later, since ZooKeeper holds the cluster's state
                    - rule: "!has(self.connectString) || !has(oldSelf.connectString) || self.connectString.find('/.*') == oldSelf.connectString.find('/.*')"
                      message: the chroot cannot change, since it holds the cluster's state
                  description: The ensemble that holds the cluster's state.
                  default: {}
                config:
                  type: object
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                  description: Java system properties, which solr.xml and the configsets can refer to. A change rolls the nodes.
                  maxProperties: 128
                  x-kubernetes-validations:
                    - rule: "!('host' in self)"
                      message: host is controlled by the operator
                    - rule: "!('hostContext' in self)"
                      message: hostContext is controlled by the operator
                    - rule: "!('jetty.port' in self)"
                      message: jetty.port is controlled by the operator
                    - rule: "!('minStateByteLenForCompression' in self)"
                      message: minStateByteLenForCompression is controlled by the operator
                    - rule: "!('solr.data.home' in self)"
                      message: solr.data.home is controlled by the operator
                    - rule: "!('solr.host.advertise' in self)"
                      message: solr.host.advertise is controlled by the operator
                    - rule: "!('solr.host.bind' in self)"
                      message: solr.host.bind is controlled by the operator
                    - rule: "!('solr.jetty.host' in self)"
                      message: solr.jetty.host is controlled by the operator
                    - rule: "!('solr.modules' in self)"
                      message: solr.modules is controlled by the operator
                    - rule: "!('solr.node.roles' in self)"
                      message: solr.node.roles is controlled by the operator
                    - rule: "!('solr.port.advertise' in self)"
                      message: solr.port.advertise is controlled by the operator
                    - rule: "!('solr.port.listen' in self)"
                      message: solr.port.listen is controlled by the operator
                    - rule: "!('solr.solr.home' in self)"
                      message: solr.solr.home is controlled by the operator
                    - rule: "!('zkACLProvider' in self)"
                      message: zkACLProvider is controlled by the operator
                    - rule: "!('zkCredentialsInjector' in self)"
                      message: zkCredentialsInjector is controlled by the operator
                    - rule: "!('zkCredentialsProvider' in self)"
                      message: zkCredentialsProvider is controlled by the operator
                    - rule: "!('zkDigestCredentialsFile' in self)"
                      message: zkDigestCredentialsFile is controlled by the operator
                    - rule: "!('zkHost' in self)"
                      message: zkHost is controlled by the operator
                    - rule: "!('zkRun' in self)"
                      message: zkRun is controlled by the operator
                    - rule: self.all(key, key.matches('^[A-Za-z][-._A-Za-z0-9]*$'))
                      message: a property's name is such as solr.autoSoftCommit.maxTime
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.replicas : self.replicas)"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
                - rule: has(self.zookeeper.connectString) || !(self.solrAddressability.podPort in [2181, 2888, 3888])
                  message: "podPort cannot be one of ZooKeeper's: 2181, 2888 or 3888"
                - rule: "!has(self.tls)"
                  message: this kind does not support tls
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: int(self.spec.version.split('.')[0]) > 9 || (int(self.spec.version.split('.')[0]) == 9 && int(self.spec.version.split('.')[1]) >= 7)
              message: spec.version must be Solr 9.7 or later
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || (int(self.spec.version.split('.')[0]) == int(oldSelf.status.version.split('.')[0]) && int(self.spec.version.split('.')[1]) >= int(oldSelf.status.version.split('.')[1])) || int(self.spec.version.split('.')[0]) == int(oldSelf.status.version.split('.')[0]) + 1
              message: spec.version cannot go below the minor version of status.version, whose indexes older ones cannot read, nor skip a major version
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clickhouseclusters.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: ClickHouseCluster
    plural: clickhouseclusters
    singular: clickhousecluster
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.shards"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: shards
          type: integer
          jsonPath: ".spec.shards"
        - name: replicas
          type: integer
          jsonPath: ".spec.replicas"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: "ClickHouse: shards of replicated servers, and the servers that coordinate them."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: "Rejected: this kind has no TLS."
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                shards:
                  type: integer
                  format: int32
                  description: How many shards. A new one gets the schema and no rows. The highest go first.
                  minimum: 1
                  maximum: 128
                  default: 1
                replicas:
                  type: integer
                  format: int32
                  description: The copies of each shard.
                  minimum: 1
                  maximum: 8
                  default: 2
                keeper:
                  type: object
                  properties:
                    replicas:
                      type: integer
                      format: int32
                      description: How many members. Three can lose one, and five can lose two.
                      minimum: 1
                      maximum: 9
                      default: 3
                    storage:
                      type: object
                      properties:
                        size:
                          type: string
                          description: The size of each member's volume; 1Gi if unset.
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                              message: must be a quantity above zero, such as 10Gi
                        storageClassName:
                          type: string
                          description: The volumes' class; that of spec.storage if unset.
                      description: These members always have volumes, since they vote.
                    resources:
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. CPU and memory have small defaults.
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. The engine's memory setting follows the memory limit.
                      x-kubernetes-validations:
                        - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                          message: the cpu request must not exceed its limit
                        - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                          message: the memory request must not exceed its limit
                      description: The resources of a member's container.
                    podTemplate:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As spec.podTemplate, for this pool.
                    image:
                      type: string
                      description: An image to run in place of the official one, with the same layout.
                    type:
                      type: string
                      enum:
                        - Keeper
                        - ZooKeeper
                      description: Which server coordinates replication. ClickHouse Keeper has not been run under this operator.
                      default: Keeper
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: the type cannot change, since the two share no data files
                  description: The servers that coordinate replication.
                  default: {}
                onShardRemoval:
                  type: string
                  enum:
                    - Refuse
                    - MoveData
                  description: What becomes of a shard that is to go and has rows. Refuse keeps it. MoveData moves its partitions whole to another shard, without regard to any sharding key.
                  default: Refuse
                config:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: "The server's configuration, as in its XML: a list repeats an element, and a key that begins with @ is an attribute. `profiles`, `quotas` and `users` go to users.xml. A change rolls the servers."
                  properties:
                    async_load_databases:
                      type: boolean
                      x-kubernetes-validations:
                        - rule: "false"
                          message: async_load_databases is controlled by the operator
                    http_port:
                      type: integer
                      x-kubernetes-validations:
                        - rule: "false"
                          message: http_port is controlled by the operator
                    interserver_http_credentials:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                        - rule: "false"
                          message: interserver_http_credentials is controlled by the operator
                    interserver_http_host:
                      type: string
                      x-kubernetes-validations:
                        - rule: "false"
                          message: interserver_http_host is controlled by the operator
                    interserver_http_port:
                      type: integer
                      x-kubernetes-validations:
                        - rule: "false"
                          message: interserver_http_port is controlled by the operator
                    keeper_server:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                        - rule: "false"
                          message: keeper_server is controlled by the operator
                    macros:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        replica:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: macros.replica is controlled by the operator
                        shard:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: macros.shard is controlled by the operator
                    path:
                      type: string
                      x-kubernetes-validations:
                        - rule: "false"
                          message: path is controlled by the operator
                    remote_servers:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        default:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                            - rule: "false"
                              message: remote_servers.default is controlled by the operator
                    tcp_port:
                      type: integer
                      x-kubernetes-validations:
                        - rule: "false"
                          message: tcp_port is controlled by the operator
                    user_directories:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                        - rule: "false"
                          message: user_directories is controlled by the operator
                    users_config:
                      type: string
                      x-kubernetes-validations:
                        - rule: "false"
                          message: users_config is controlled by the operator
                    zookeeper:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-validations:
                        - rule: "false"
                          message: zookeeper is controlled by the operator
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.replicas : self.shards * self.replicas)"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
                - rule: "!has(self.tls)"
                  message: this kind does not support tls
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: int(self.spec.version.split('.')[0]) > 24 || (int(self.spec.version.split('.')[0]) == 24 && int(self.spec.version.split('.')[1]) >= 8) || (int(self.spec.version.split('.')[0]) == 18 && int(self.spec.version.split('.')[1]) == 16 && self.spec.keeper.type == 'ZooKeeper')
              message: spec.version must be ClickHouse 24.8 or later, or 18.16 with keeper.type ZooKeeper
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || int(self.spec.version.split('.')[0]) * 12 + int(self.spec.version.split('.')[1]) >= int(oldSelf.status.version.split('.')[0]) * 12 + int(oldSelf.status.version.split('.')[1]) && int(self.spec.version.split('.')[0]) * 12 + int(self.spec.version.split('.')[1]) <= int(oldSelf.status.version.split('.')[0]) * 12 + int(oldSelf.status.version.split('.')[1]) + 12
              message: spec.version cannot go below the release of status.version, nor more than a year beyond it, since only such releases work together
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: qdrantclusters.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: QdrantCluster
    plural: qdrantclusters
    singular: qdrantcluster
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.size"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: size
          type: integer
          jsonPath: ".spec.size"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: "Qdrant: peers that share the shards of your collections."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: "Rejected: this kind has no TLS."
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                size:
                  type: integer
                  format: int32
                  description: How many peers. One that goes has its shards moved off first, and a new one takes its share. Their indexes are in status.availableNodeIndexes, and can be higher than this.
                  minimum: 1
                  maximum: 100
                  default: 3
                config:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: Qdrant's configuration, as in its config.yaml. A change rolls the peers.
                  properties:
                    cluster:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        enabled:
                          type: boolean
                          x-kubernetes-validations:
                            - rule: "false"
                              message: cluster.enabled is controlled by the operator
                        p2p:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            enable_tls:
                              type: boolean
                              x-kubernetes-validations:
                                - rule: "false"
                                  message: cluster.p2p.enable_tls is controlled by the operator
                            port:
                              type: integer
                              x-kubernetes-validations:
                                - rule: "false"
                                  message: cluster.p2p.port is controlled by the operator
                        peer_id:
                          type: integer
                          x-kubernetes-validations:
                            - rule: "false"
                              message: cluster.peer_id is controlled by the operator
                    service:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        alt_api_key:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.alt_api_key is controlled by the operator
                        api_key:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.api_key is controlled by the operator
                        enable_tls:
                          type: boolean
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.enable_tls is controlled by the operator
                        enforce_internal_auth:
                          type: boolean
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.enforce_internal_auth is controlled by the operator
                        grpc_port:
                          type: integer
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.grpc_port is controlled by the operator
                        http_port:
                          type: integer
                          x-kubernetes-validations:
                            - rule: "false"
                              message: service.http_port is controlled by the operator
                    storage:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        snapshots_path:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: storage.snapshots_path is controlled by the operator
                        storage_path:
                          type: string
                          x-kubernetes-validations:
                            - rule: "false"
                              message: storage.storage_path is controlled by the operator
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.size : self.size)"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
                - rule: (has(self.auth) && has(self.auth.disabled) && self.auth.disabled) == (has(oldSelf.auth) && has(oldSelf.auth.disabled) && oldSelf.auth.disabled)
                  message: auth cannot be turned on or off later, since peers with and without a key cannot replicate
                - rule: "!has(self.storage.disposable) || !self.storage.disposable"
                  message: Qdrant cannot start a lost shard again empty, so its storage cannot be disposable
                - rule: "!has(self.tls)"
                  message: this kind does not support tls
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: int(self.spec.version.split('.')[0]) == 1 && int(self.spec.version.split('.')[1]) >= 18
              message: "spec.version must be Qdrant 1.18 or a later 1.x: in older ones the peers' port takes no key"
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || int(self.spec.version.split('.')[1]) == int(oldSelf.status.version.split('.')[1]) || (int(self.spec.version.split('.')[1]) == int(oldSelf.status.version.split('.')[1]) + 1 && has(oldSelf.status.conditions) && (int(oldSelf.spec.version.split('.')[1]) > int(oldSelf.status.version.split('.')[1]) || oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')))
              message: spec.version can rise only one minor version above status.version, once the cluster is Ready, and cannot go below it
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: yugabyteclusters.shardwarden.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: shardwarden.io
  scope: Namespaced
  names:
    kind: YugabyteCluster
    plural: yugabyteclusters
    singular: yugabytecluster
    categories:
      - shardwarden
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: ".spec.tserver.replicas"
          statusReplicasPath: ".status.size"
          labelSelectorPath: ".status.selector"
      additionalPrinterColumns:
        - name: replicationFactor
          type: integer
          jsonPath: ".spec.replicationFactor"
        - name: tserver.replicas
          type: integer
          jsonPath: ".spec.tserver.replicas"
        - name: In-Sync
          type: string
          jsonPath: ".status.inSync"
        - name: Available
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Available\")].status"
        - name: Ready
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
        - name: Version
          type: string
          jsonPath: ".status.version"
        - name: Age
          type: date
          jsonPath: ".metadata.creationTimestamp"
        - name: Status
          type: string
          jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      schema:
        openAPIV3Schema:
          type: object
          description: "YugabyteDB: masters, and tablet servers that share the tablets of your tables. This kind has not run against the real server, only against a stand-in."
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  description: The engine's full version, such as 9.1.0 or 2025.1.2.0-b110. It picks the official image.
                  maxLength: 40
                  pattern: ^[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,5}){1,2}(-[-.a-z0-9]+)?$
                image:
                  type: string
                  description: An image to run in place of the official one, with the same layout and version.
                storage:
                  type: object
                  properties:
                    size:
                      type: string
                      description: The size of each member's volume; 10Gi if unset. Volumes grow in place where their class can expand. Any other change replaces the members, data first.
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                          message: must be a quantity above zero, such as 10Gi
                    storageClassName:
                      type: string
                      description: The volumes' class. A change replaces the members, data first. If unset, new volumes take the default class and existing ones stay.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    ephemeral:
                      type: boolean
                      description: Keep no volumes. A pod's data ends with the pod, so a pod goes only when its data is in sync elsewhere.
                    disposable:
                      type: boolean
                      description: "With ephemeral: this is a cache. A sole copy is not copied before its pod goes, and a lost shard starts again empty."
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What becomes of the volumes and credentials when this resource is deleted. With Retain, creating the resource again takes them back. A retired member's volume is always deleted.
                      default: Retain
                  x-kubernetes-validations:
                    - rule: "!has(self.disposable) || !self.disposable || (has(self.ephemeral) && self.ephemeral)"
                      message: "disposable needs ephemeral: true"
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (!has(self.size) && !has(self.storageClassName))"
                      message: ephemeral storage takes no size and no storageClassName
                    - rule: "!has(self.ephemeral) || !self.ephemeral || (has(oldSelf.ephemeral) && oldSelf.ephemeral)"
                      message: persistent storage cannot become ephemeral
                  description: Where the members keep their data.
                  default: {}
                podDisruptionBudget:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                        - Shard
                        - Cluster
                        - Disabled
                      description: "Shard: the limit holds for each shard by itself. Cluster: it holds across all data pods. Disabled: there are no PodDisruptionBudgets and every eviction passes that destroys no data; rolls still take one member of a shard at a time."
                      default: Shard
                    maxUnavailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members may be unavailable at once: a number, or a percentage of the wanted size, rounded up; 1 if unset. With 0, a member is replaced by a new one before it goes."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                    minAvailable:
                      x-kubernetes-int-or-string: true
                      description: "How many members must stay in sync: a number, or a percentage of the wanted size, rounded up. Each shard keeps one copy serving in any case."
                      x-kubernetes-validations:
                        - rule: "type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[1-9]?[0-9])%$')"
                          message: must be a whole number from 0 to 100000, or a percentage from 0% to 100%
                  x-kubernetes-validations:
                    - rule: "!has(self.maxUnavailable) || !has(self.minAvailable)"
                      message: set minAvailable or maxUnavailable, not both
                    - rule: self.mode != 'Disabled' || (!has(self.maxUnavailable) && !has(self.minAvailable))
                      message: mode Disabled takes no minAvailable and no maxUnavailable
                  description: How many members drains and rolls may take together. Quorums are guarded besides.
                allowDowntime:
                  type: boolean
                  description: Restart a sole copy in place instead of copying it first. This never permits data loss.
                rollout:
                  type: object
                  properties:
                    maxParallel:
                      type: integer
                      format: int32
                      description: The most members that a roll takes at once. If unset, it takes all that the data allows.
                      minimum: 1
                  description: Limits on rolls.
                placement:
                  type: object
                  properties:
                    topologyZoneKey:
                      type: string
                      description: Balance. Pods that hold the same data spread evenly over the values of this node label, as a hard rule. Different shards may share a value. For a dense layout use kubernetes.io/hostname.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                    nodeHostnameKey:
                      type: string
                      description: Exclusion. At most one data pod of this cluster runs on each value of this node label, whatever its shard. It needs as many nodes as pods; the surplus stays Pending.
                      maxLength: 317
                      pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?$
                  description: Where pods may run. With neither key, the copies of a shard prefer different nodes and zones.
                configFiles:
                  type: array
                  items:
                    type: object
                    required:
                      - path
                    properties:
                      path:
                        type: string
                        description: Where the file goes, relative to the engine's folder for such files.
                        maxLength: 200
                        pattern: ^[A-Za-z0-9_][-._A-Za-z0-9]*(/[A-Za-z0-9_][-._A-Za-z0-9]*)*$
                      secretName:
                        type: string
                        description: The Secret that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      configMapName:
                        type: string
                        description: The ConfigMap that holds the file.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                        description: The file's key in there; the last part of path if unset.
                    x-kubernetes-validations:
                      - rule: has(self.secretName) != has(self.configMapName)
                        message: set exactly one of secretName and configMapName
                  description: Further files for the engine. A change in one rolls the members.
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - path
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. CPU and memory have small defaults.
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                        minimum: 0
                      description: As for a container. The engine's memory setting follows the memory limit.
                  x-kubernetes-validations:
                    - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                      message: the cpu request must not exceed its limit
                    - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                      message: the memory request must not exceed its limit
                  description: The resources of the engine's container.
                podTemplate:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: A pod's `metadata` and `spec`, merged over the generated pod. Containers, volumes and variables merge by name.
                auth:
                  type: object
                  properties:
                    secretName:
                      type: string
                      description: Your own Secret, with `password` and optionally `username`. For Valkey, while it also holds `previousPassword`, both passwords work. If unset, the Secret <name>-auth is generated.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    disabled:
                      type: boolean
                      description: Let clients in without a password.
                  x-kubernetes-validations:
                    - rule: "!has(self.secretName) || !has(self.disabled) || !self.disabled"
                      message: disabled auth takes no secretName
                  description: How clients log in. The operator and replication use a separate credential.
                tls:
                  type: object
                  required:
                    - secretName
                  properties:
                    secretName:
                      type: string
                      description: A kubernetes.io/tls Secret with ca.crt. The certificate must cover *.<name>-members.<namespace>.svc and serve for both server and client authentication.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  description: "Rejected: this kind has no TLS."
                networkPolicy:
                  type: object
                  properties:
                    disabled:
                      type: boolean
                      description: Create no NetworkPolicy.
                  description: By default a NetworkPolicy admits only this cluster's members to its internal ports.
                paused:
                  type: boolean
                  description: The operator only reports. It refuses evictions too, since it would not bring the pod back.
                replicationFactor:
                  type: integer
                  format: int32
                  description: How many copies each tablet has, and how many masters there are. It can be raised but not lowered. An even factor tolerates no more failures than the odd one below.
                  minimum: 1
                  maximum: 9
                  default: 3
                tserver:
                  type: object
                  properties:
                    replicas:
                      type: integer
                      format: int32
                      description: How many tablet servers; at least replicationFactor. One that goes has its tablets moved off first.
                      minimum: 1
                      maximum: 100
                      default: 3
                  description: The tablet servers, to which storage, resources, podTemplate and config apply.
                  default: {}
                master:
                  type: object
                  properties:
                    storage:
                      type: object
                      properties:
                        size:
                          type: string
                          description: The size of each member's volume; 1Gi if unset.
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))
                              message: must be a quantity above zero, such as 10Gi
                        storageClassName:
                          type: string
                          description: The volumes' class; that of spec.storage if unset.
                      description: These members always have volumes, since they vote.
                    resources:
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. CPU and memory have small defaults.
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][0-9]+)?$
                            minimum: 0
                          description: As for a container. The engine's memory setting follows the memory limit.
                      x-kubernetes-validations:
                        - rule: "!has(self.requests) || !has(self.limits) || !('cpu' in self.requests) || !('cpu' in self.limits) || !quantity(string(self.requests['cpu'])).isGreaterThan(quantity(string(self.limits['cpu'])))"
                          message: the cpu request must not exceed its limit
                        - rule: "!has(self.requests) || !has(self.limits) || !('memory' in self.requests) || !('memory' in self.limits) || !quantity(string(self.requests['memory'])).isGreaterThan(quantity(string(self.limits['memory'])))"
                          message: the memory request must not exceed its limit
                      description: The resources of a member's container.
                    podTemplate:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      description: As spec.podTemplate, for this pool.
                    config:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                      description: The flags of yb-master. A change rolls the masters.
                      maxProperties: 128
                      x-kubernetes-validations:
                        - rule: "!('cql_proxy_bind_address' in self)"
                          message: cql_proxy_bind_address is controlled by the operator
                        - rule: "!('enable_ysql' in self)"
                          message: enable_ysql is controlled by the operator
                        - rule: "!('flagfile' in self)"
                          message: flagfile is controlled by the operator
                        - rule: "!('fs_data_dirs' in self)"
                          message: fs_data_dirs is controlled by the operator
                        - rule: "!('master_addresses' in self)"
                          message: master_addresses is controlled by the operator
                        - rule: "!('master_join_existing_universe' in self)"
                          message: master_join_existing_universe is controlled by the operator
                        - rule: "!('pgsql_proxy_bind_address' in self)"
                          message: pgsql_proxy_bind_address is controlled by the operator
                        - rule: "!('placement_cloud' in self)"
                          message: placement_cloud is controlled by the operator
                        - rule: "!('placement_region' in self)"
                          message: placement_region is controlled by the operator
                        - rule: "!('placement_uuid' in self)"
                          message: placement_uuid is controlled by the operator
                        - rule: "!('placement_zone' in self)"
                          message: placement_zone is controlled by the operator
                        - rule: "!('replication_factor' in self)"
                          message: replication_factor is controlled by the operator
                        - rule: "!('rpc_bind_addresses' in self)"
                          message: rpc_bind_addresses is controlled by the operator
                        - rule: "!('server_broadcast_addresses' in self)"
                          message: server_broadcast_addresses is controlled by the operator
                        - rule: "!('tserver_master_addrs' in self)"
                          message: tserver_master_addrs is controlled by the operator
                        - rule: "!('use_cassandra_authentication' in self)"
                          message: use_cassandra_authentication is controlled by the operator
                        - rule: "!('webserver_interface' in self)"
                          message: webserver_interface is controlled by the operator
                        - rule: "!('webserver_port' in self)"
                          message: webserver_port is controlled by the operator
                        - rule: "!('ysql_enable_auth' in self)"
                          message: ysql_enable_auth is controlled by the operator
                        - rule: self.all(key, key.matches('^[a-zA-Z][a-zA-Z0-9_]*$'))
                          message: a flag's name is such as ysql_max_connections, without the dashes
                  description: The masters. Their number follows replicationFactor.
                config:
                  type: object
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                  description: The flags of yb-tserver. A change rolls the tservers.
                  maxProperties: 128
                  x-kubernetes-validations:
                    - rule: "!('cql_proxy_bind_address' in self)"
                      message: cql_proxy_bind_address is controlled by the operator
                    - rule: "!('enable_ysql' in self)"
                      message: enable_ysql is controlled by the operator
                    - rule: "!('flagfile' in self)"
                      message: flagfile is controlled by the operator
                    - rule: "!('fs_data_dirs' in self)"
                      message: fs_data_dirs is controlled by the operator
                    - rule: "!('master_addresses' in self)"
                      message: master_addresses is controlled by the operator
                    - rule: "!('master_join_existing_universe' in self)"
                      message: master_join_existing_universe is controlled by the operator
                    - rule: "!('pgsql_proxy_bind_address' in self)"
                      message: pgsql_proxy_bind_address is controlled by the operator
                    - rule: "!('placement_cloud' in self)"
                      message: placement_cloud is controlled by the operator
                    - rule: "!('placement_region' in self)"
                      message: placement_region is controlled by the operator
                    - rule: "!('placement_uuid' in self)"
                      message: placement_uuid is controlled by the operator
                    - rule: "!('placement_zone' in self)"
                      message: placement_zone is controlled by the operator
                    - rule: "!('replication_factor' in self)"
                      message: replication_factor is controlled by the operator
                    - rule: "!('rpc_bind_addresses' in self)"
                      message: rpc_bind_addresses is controlled by the operator
                    - rule: "!('server_broadcast_addresses' in self)"
                      message: server_broadcast_addresses is controlled by the operator
                    - rule: "!('tserver_master_addrs' in self)"
                      message: tserver_master_addrs is controlled by the operator
                    - rule: "!('use_cassandra_authentication' in self)"
                      message: use_cassandra_authentication is controlled by the operator
                    - rule: "!('webserver_interface' in self)"
                      message: webserver_interface is controlled by the operator
                    - rule: "!('webserver_port' in self)"
                      message: webserver_port is controlled by the operator
                    - rule: "!('ysql_enable_auth' in self)"
                      message: ysql_enable_auth is controlled by the operator
                    - rule: self.all(key, key.matches('^[a-zA-Z][a-zA-Z0-9_]*$'))
                      message: a flag's name is such as ysql_max_connections, without the dashes
                finalizeVersion:
                  type: string
                  description: Set this to `version` to finalise an upgrade, once every server runs it. That cannot be undone. Until then `version` can go back to status.finalizedVersion, and no other upgrade can start.
                  maxLength: 40
              x-kubernetes-validations:
                - rule: has(self.tls) == has(oldSelf.tls)
                  message: tls cannot be turned on or off later, since members with and without it cannot replicate
                - rule: self.tserver.replicas >= self.replicationFactor
                  message: tserver.replicas must be at least replicationFactor
                - rule: self.replicationFactor >= oldSelf.replicationFactor
                  message: replicationFactor cannot be lowered
                - rule: "!has(self.podDisruptionBudget) || !has(self.podDisruptionBudget.minAvailable) || type(self.podDisruptionBudget.minAvailable) != int || self.podDisruptionBudget.minAvailable <= (self.podDisruptionBudget.mode == 'Shard' ? self.replicationFactor : self.tserver.replicas)"
                  message: podDisruptionBudget.minAvailable exceeds the number of members that it applies to
                - rule: (has(self.auth) && has(self.auth.disabled) && self.auth.disabled) == (has(oldSelf.auth) && has(oldSelf.auth.disabled) && oldSelf.auth.disabled)
                  message: auth cannot be turned on or off later, since the default passwords would be open while the servers roll
                - rule: "!has(self.storage.disposable) || !self.storage.disposable"
                  message: YugabyteDB cannot start a lost tablet again empty, so its storage cannot be disposable
                - rule: "!has(self.tls)"
                  message: this kind does not support tls
              description: The cluster that you want.
            status:
              type: object
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status answers.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                        description: Available, Ready or Stalled.
                      status:
                        type: string
                        description: True or False.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause, for a person.
                      observedGeneration:
                        type: integer
                        format: int64
                        description: The generation that this was judged against.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                  description: "Available: every shard serves. Ready: the spec is fully reached and every member is in sync. Stalled: no safe step is left without a person."
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                version:
                  type: string
                  description: The highest version that a member has run.
                  maxLength: 40
                finalizedVersion:
                  type: string
                  description: "Where an upgrade can be rolled back: the version that the data is committed to. No older one can run."
                  maxLength: 40
                size:
                  type: integer
                  format: int32
                  description: The present value of the field that `kubectl scale` sets.
                selector:
                  type: string
                  description: Selects the data pool's pods.
                inSync:
                  type: string
                  description: The members in sync, out of all.
                founded:
                  type: boolean
                  description: The cluster has been founded, and never is again.
                members:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of its pod and of its claim.
                      pool:
                        type: string
                        description: The pool that it belongs to.
                      index:
                        type: integer
                        format: int32
                        description: Its index in the pool.
                      shard:
                        type: integer
                        format: int32
                        description: Its shard, where a member holds just one.
                      role:
                        type: string
                        description: "`primary` or `replica`, as the engine reports it."
                      node:
                        type: string
                        description: The node that its pod is on.
                      state:
                        type: string
                        enum:
                          - Pending
                          - Joining
                          - InSync
                          - CatchingUp
                          - Down
                          - Unknown
                          - Retiring
                        description: What the last survey found.
                      ephemeral:
                        type: boolean
                        description: It has no volume.
                      admitted:
                        type: boolean
                        description: It may have been given data. This is recorded before it joins.
                      displaced:
                        type: boolean
                        description: An eviction is waiting for it to be replaced.
                      leaving:
                        type: boolean
                        description: Its retirement is past the point at which undoing the edit would keep it.
                      replaces:
                        type: string
                        description: The member that is retired once this one is in sync.
                      evacuating:
                        type: boolean
                        description: It is being closed to new data and emptied, before it retires.
                      filling:
                        type: boolean
                        description: It is new, and is still getting its share of the data.
                      unaccounted:
                        type: boolean
                        description: What it holds is not known.
                  description: Every member. One is recorded here before anything is created for it.
                availableNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's live indexes, and the source of truth for them. To restart a member whose data has no other copy, the cluster grows by a new one and shrinks again, so indexes climb past its size. They are reserved and never reused, since a claim may not have been reclaimed yet, and the peers may still know a member at that address. So a cluster of two may hold [6, 7].
                deleteInProgressNodeIndexes:
                  type: array
                  items:
                    type: integer
                    format: int32
                  description: The data pool's indexes on their way out.
                nextNodeIndexes:
                  type: object
                  additionalProperties:
                    type: integer
                    format: int32
                  description: For each pool, the lowest index that has never been used.
                disruptions:
                  type: array
                  items:
                    type: object
                    required:
                      - member
                    properties:
                      member:
                        type: string
                        description: The member that counts as down.
                      cause:
                        type: string
                        enum:
                          - Eviction
                          - Roll
                          - Retire
                        description: Why.
                      podUID:
                        type: string
                        description: The pod that is to go. The entry ends when a later pod is in sync.
                      since:
                        type: string
                        format: date-time
                        description: When it was first asked for.
                      renewed:
                        type: string
                        format: date-time
                        description: When it was last asked for. An unused grant lapses two minutes later.
                      granted:
                        type: boolean
                        description: The pod may go. Until then the entry stands for a handover.
                      handOverTo:
                        type: array
                        items:
                          type: string
                        description: The members that take over from it, and are reserved meanwhile.
                  description: "The ledger: every eviction, restart and handover under way. Each is written here before it happens."
                ledgerEpoch:
                  type: integer
                  format: int64
                  description: Rises when a disruption ends. A survey begun before that cannot justify the next one.
                moves:
                  type: array
                  items:
                    type: object
                    required:
                      - shard
                    properties:
                      shard:
                        type: string
                        description: The shard of which one copy moves.
                      from:
                        type: string
                        description: The member that gives its copy up; none if the shard lacks one.
                      to:
                        type: string
                        description: The member that gets a copy first; none if the shard has enough.
                      releasing:
                        type: boolean
                        description: The old copy is being removed, and no longer counts.
                  description: The copies on their way to another member. Each is written here before it begins.
                shards:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: Its name, and in brackets how many more shards have just the same copies.
                      leader:
                        type: string
                        description: The member that leads it, if any.
                      inSync:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is in sync.
                      catchingUp:
                        type: array
                        items:
                          type: string
                        description: The members whose copy is behind.
                      down:
                        type: array
                        items:
                          type: string
                        description: The members whose copy does not serve.
                      unelectable:
                        type: array
                        items:
                          type: string
                        description: The members that are in sync, but cannot take the lead yet.
                      wanted:
                        type: integer
                        format: int32
                        description: How many copies it should have.
                      fewest:
                        type: integer
                        format: int32
                        description: With fewer copies in sync it takes no writes.
                      unsettled:
                        type: string
                        description: A change under way, which must end before one of its members may go.
                      replicable:
                        type: boolean
                        description: The engine can give it another copy.
                      derived:
                        type: boolean
                        description: It can be made again from another shard.
                  description: Where the last survey found each shard. The operator itself never goes by this.
                shardsOmitted:
                  type: integer
                  format: int32
                  description: How many entries `shards` lacks, since it holds at most 1000.
                quorums:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: What its voters are called.
                      kind:
                        type: string
                        enum:
                          - Fixed
                          - Arbiters
                          - Leaders
                        description: Arbiters also carry out handovers. Among Leaders, a handover passes the vote on.
                      voters:
                        type: array
                        items:
                          type: string
                        description: The members of which a majority must be up.
                  description: The groups that must keep a majority, as the last survey found them.
              description: The cluster as it is.
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
              message: the name must be a DNS label of at most 40 characters that starts with a letter
            - rule: self.spec.version.matches('^20(2[5-9]|[3-9][0-9])([.][0-9]+){3}-b[0-9]+$')
              message: spec.version must be a stable release from 2025.1 on, with its build, such as 2025.1.2.0-b110
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || !has(oldSelf.status.finalizedVersion) || self.spec.version == oldSelf.status.finalizedVersion || (((int(self.spec.version.split('.')[0]) * 10000 + int(self.spec.version.split('.')[1])) * 100000 + int(self.spec.version.split('.')[2])) * 100000 + int(self.spec.version.split('.')[3].split('-')[0])) >= (((int(oldSelf.status.finalizedVersion.split('.')[0]) * 10000 + int(oldSelf.status.finalizedVersion.split('.')[1])) * 100000 + int(oldSelf.status.finalizedVersion.split('.')[2])) * 100000 + int(oldSelf.status.finalizedVersion.split('.')[3].split('-')[0]))
              message: spec.version cannot go below status.finalizedVersion
            - rule: self.spec.version == oldSelf.spec.version || !has(oldSelf.status) || !has(oldSelf.status.version) || !has(oldSelf.status.finalizedVersion) || self.spec.version == oldSelf.status.finalizedVersion || oldSelf.status.version in [self.spec.version, oldSelf.status.finalizedVersion]
              message: "an upgrade is under way: finalise it with spec.finalizeVersion, or go back to status.finalizedVersion"
            - rule: "!has(self.spec.finalizeVersion) || (has(self.spec.finalizeVersion) && has(oldSelf.spec.finalizeVersion) && self.spec.finalizeVersion == oldSelf.spec.finalizeVersion) || !has(oldSelf.status) || !has(oldSelf.status.finalizedVersion) || self.spec.finalizeVersion == oldSelf.status.finalizedVersion || (self.spec.finalizeVersion == self.spec.version && self.spec.version == oldSelf.status.version && oldSelf.status.conditions.exists(c, c.type == 'Ready' && c.status == 'True'))"
              message: spec.finalizeVersion can be set only to spec.version, once the cluster is Ready on it
            - rule: "!has(oldSelf.spec.finalizeVersion) || !has(oldSelf.status) || !has(oldSelf.status.finalizedVersion) || oldSelf.spec.finalizeVersion != oldSelf.status.version || oldSelf.status.finalizedVersion == oldSelf.status.version || (self.spec.version == oldSelf.spec.version && has(self.spec.finalizeVersion) && has(oldSelf.spec.finalizeVersion) && self.spec.finalizeVersion == oldSelf.spec.finalizeVersion)"
              message: "the upgrade is being finalised, which cannot be undone: spec.version and spec.finalizeVersion must stay"
