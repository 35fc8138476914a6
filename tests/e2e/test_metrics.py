"""What Prometheus gets."""

import re

import urllib3
import yaml

from harness import cli, shardwarden
from harness.wait import until

FILES = cli.ROOT / "charts" / "shardwarden" / "files"


def scrape():
    """The sum over the replicas, by series."""
    sums = {}
    for pod in shardwarden.pods():
        for line in urllib3.request("GET", f"http://{pod.ip}:8080/metrics").data.decode().splitlines():
            if not line.startswith("#"):
                series, _, value = line.rpartition(" ")
                sums[series] = sums.get(series, 0) + float(value)
    return sums


def test_the_metrics_follow_a_roll_and_an_eviction_and_have_all_that_the_chart_asks_for(cluster, namespace):
    cluster.create_one_shard()
    labels = f'kind="valkeycluster",name="cache",namespace="{namespace.name}"'
    before = scrape()

    cluster.roll()
    primary = cluster.primary()
    assert namespace.evict(primary).granted
    cluster.wait_replaced([primary])

    until("it reads Ready", lambda: scrape()[f'shardwarden_cluster_condition{{{labels},type="Ready"}}'] == 1)
    after = scrape()
    assert after["shardwarden_leader"] == 1
    assert after[f"shardwarden_cluster_fewest_copies_in_sync{{{labels}}}"] == 2
    assert after[f'shardwarden_cluster_members{{{labels},state="InSync"}}'] == 2
    assert after[f"shardwarden_cluster_oldest_disruption_seconds{{{labels}}}"] == 0
    for series in (
        'shardwarden_roll_duration_seconds_count{kind="valkeycluster"}',
        'shardwarden_handover_duration_seconds_count{kind="valkeycluster"}',
        'shardwarden_webhook_duration_seconds_count{outcome="admitted"}',
        'shardwarden_verdicts_total{cause="Eviction",verdict="HandOver"}',
        'shardwarden_api_calls_total{kind="Pod",outcome="ok",verb="create"}',
    ):
        assert after[series] > before.get(series, 0), series

    queries = [yaml.safe_load((FILES / name).read_text()) for name in ("alerts.yaml", "dashboard.yaml")]
    asked_for = set(re.findall(r"shardwarden_\w+", str(queries) + (cli.ROOT / "docs/metrics.md").read_text()))
    names = {series.partition("{")[0] for series in after}
    assert asked_for <= names | {name.removesuffix("_count") for name in names}
