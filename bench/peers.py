"""Other operators, which must be installed already, with their clusters set up as their docs advise."""

import time
from typing import Self

from harness.kube import Object, Resource, condition
from harness.namespace import Namespace, Pod
from harness.servers import VERSION, Servers
from harness.solr import OLDER_VERSION, Solr
from harness.wait import until

VALKEY, SOLR = "valkeyclusters.valkey.io", "solrclouds.solr.apache.org"
PATIENCE = 1800
SOLR_PATIENCE = 240  # Solr can sit out a timeout of ten minutes for each replica that it is asked to migrate.


def is_installed(crd: str) -> bool:
    found = Resource("customresourcedefinitions").find(crd) is not None
    if not found:
        print(f"  no peer: {crd} is not installed")
    return found


class PeerValkey(Servers):
    """Of valkey-io/valkey-operator. It has no exporter sidecar, since the other sides have none."""

    def __init__(self, namespace: Namespace, name: str = "peer") -> None:
        super().__init__(namespace, name)
        self._resource = Resource("valkeyclusters", namespace.name, "apis/valkey.io/v1alpha1")

    def pods(self) -> list[Pod]:
        return [pod for pod in self.namespace.pods() if pod.labels["valkey.io/cluster"] == self.name]

    def shard_of(self, pod: Pod) -> int:
        return int(pod.labels["valkey.io/shard-index"])

    def host(self, pod: Pod) -> str:
        return pod.ip

    def submit(self, **spec: object) -> Object:
        common = {
            "replicas": 1,
            "image": f"docker.io/valkey/valkey:{VERSION}",
            "exporter": {"enabled": False},
        }
        head = {"apiVersion": "valkey.io/v1alpha1", "kind": "ValkeyCluster", "metadata": {"name": self.name}}
        return self._resource.create(head | {"spec": common | spec})

    def create_with(self, shards: int) -> Self:
        persistence = {"size": "10Gi", "storageClassName": "shared"}
        config = {"appendonly": "yes", "repl-diskless-sync-delay": "0"}
        spread = {"shard": {"mode": "Preferred"}, "pods": {"mode": "Preferred"}}
        self.submit(
            shards=shards, persistence=persistence, config=config, scheduling={"node": {"spread": spread}}
        )
        self.wait_ready()
        return self

    def grow(self, shards: int) -> None:
        self._resource.patch(self.name, {"spec": {"shards": shards}})
        self.wait_ready()
        until("it has rebalanced", lambda: not self._holds("Progressing"), PATIENCE)

    def roll(self) -> None:
        old = self.pods()
        container = {"name": "server", "env": [{"name": "RESTARTED_AT", "value": str(time.time())}]}
        self._resource.patch(self.name, {"spec": {"containers": [container]}})
        until("the old pods are gone", lambda: all(map(self.namespace.is_gone, old)), PATIENCE)
        self.wait_ready()

    def wait_ready(self) -> None:
        wanted = 2 * self._resource.get(self.name)["spec"]["shards"]
        until("every pod is ready", lambda: sum(pod.ready for pod in self.pods()) == wanted, PATIENCE)
        until("it is Ready", lambda: self._holds("Ready"), PATIENCE)

    def _holds(self, kind: str) -> bool:
        return condition(self._resource.get(self.name), kind).get("status") == "True"


class PeerSolr(Solr):
    """Of apache/solr-operator, with its managed update, beside a ZooKeeper pod."""

    port = 80

    def __init__(self, namespace: Namespace) -> None:
        super().__init__(namespace, "peer-solrcloud-common")  # its Service
        self._cloud = Resource("solrclouds", namespace.name, "apis/solr.apache.org/v1beta1")

    def pods(self) -> list[Pod]:
        return [pod for pod in self.namespace.pods() if pod.name.startswith("peer-solrcloud-")]

    def create_beside_zookeeper(self, replicas: int, ephemeral: bool) -> Self:
        settings = "dataDir=/tmp/data\\nclientPort=2181\\nadmin.enableServer=false\\n"
        start = f"printf '{settings}' >/tmp/zoo.cfg && exec zkServer.sh start-foreground /tmp/zoo.cfg"
        variables = {"JMXDISABLE": "true", "ZOO_LOG_DIR": "/tmp", "ZOOPIDFILE": "/tmp/zookeeper.pid"}
        container = {
            "name": "zookeeper",
            "image": "docker.io/library/zookeeper:3.9.4",
            "command": ["sh", "-c", start],
            "env": [{"name": name, "value": value} for name, value in variables.items()],
        }
        self.namespace["pods"].create(
            {"metadata": {"name": "zookeeper"}, "spec": {"containers": [container]}}
        )
        address = until("ZooKeeper runs", lambda: (pod := self.namespace.pod("zookeeper")) and pod.ip)
        image = {"repository": "docker.io/library/solr", "tag": OLDER_VERSION, "pullPolicy": "IfNotPresent"}
        claim = {"spec": {"resources": {"requests": {"storage": "10Gi"}}}}
        spec = {
            "replicas": replicas,
            "solrImage": image,
            "busyBoxImage": image,
            "customSolrKubeOptions": {
                "podOptions": {"podSecurityContext": {"runAsUser": 8983, "fsGroup": 8983}}
            },
            "solrJavaMem": "-Xms512m -Xmx512m",
            "dataStorage": {"ephemeral": {}}
            if ephemeral
            else {"persistent": {"reclaimPolicy": "Delete", "pvcTemplate": claim}},
            "updateStrategy": {"managed": {"maxPodsUnavailable": replicas // 2}},  # its default takes one
            "zookeeperRef": {"connectionInfo": {"internalConnectionString": f"{address}:2181"}},
        }
        head = {"apiVersion": "solr.apache.org/v1beta1", "kind": "SolrCloud", "metadata": {"name": "peer"}}
        self._cloud.create(head | {"spec": spec})
        until("every pod is ready", lambda: sum(pod.ready for pod in self.pods()) == replicas, PATIENCE)
        return self

    def roll(self) -> None:
        old = self.pods()
        options = {"podOptions": {"annotations": {"restartedAt": str(time.time())}}}
        self._cloud.patch("peer", {"spec": {"customSolrKubeOptions": options}})
        until("the old pods are gone", lambda: all(map(self.namespace.is_gone, old)), SOLR_PATIENCE)
        until("every pod is ready", lambda: sum(pod.ready for pod in self.pods()) == len(old), PATIENCE)
        until("every replica is active", self._is_active, PATIENCE)

    def _is_active(self) -> bool:
        return all(replica["state"] == "active" for shard in self.replicas().values() for replica in shard)
