"""`config` and `configFiles`."""

import pytest

from harness.checker import promise_kept
from harness.data import fill, missing
from harness.servers import CLIENT_ERRORS
from harness.wait import until

# Valkey takes any text for this setting.
FREE_TEXT = "availability-zone"


def restart_replica(valkey):
    (replica,) = valkey.replicas()
    assert valkey.namespace.evict(replica).granted
    valkey.wait_replaced([replica])


def test_a_setting_is_applied_live_survives_a_restart_and_is_undone_when_removed(valkey):
    valkey.create_one_shard()
    running, default = valkey.incarnations(), valkey.setting("maxmemory-samples")

    valkey.edit(config={"maxmemory-policy": "allkeys-lru", "maxmemory-samples": 7}).wait_ready()
    assert valkey.setting("maxmemory-policy") == {"allkeys-lru"}
    assert valkey.setting("maxmemory-samples") == {"7"}
    assert valkey.incarnations() == running

    restart_replica(valkey)
    assert valkey.setting("maxmemory-samples") == {"7"}

    valkey.edit(config={"maxmemory-samples": None}).wait_ready()
    assert valkey.setting("maxmemory-samples") == default


@pytest.mark.long
def test_a_setting_that_cannot_change_live_is_applied_by_a_roll(cluster):
    cluster.create_one_shard()

    with promise_kept(cluster):
        cluster.edit(config={"tcp-backlog": 256}).wait_ready()

    assert cluster.setting("tcp-backlog") == {"256"}


def test_a_value_with_quotes_spaces_or_a_newline_stays_one_value(cluster):
    in_the_file = "a \"b\" 'c' \\ $(d) #e\nmaxmemory-samples 9"
    set_live = '" \nmaxmemory-samples 9\n"'

    cluster.create_one_shard(replicas=0, config={FREE_TEXT: in_the_file})
    assert cluster.setting(FREE_TEXT) == {in_the_file}

    cluster.edit(config={FREE_TEXT: set_live}).wait_ready()
    assert cluster.setting(FREE_TEXT) == {set_live}
    assert cluster.setting("maxmemory-samples") != {"9"}


def test_a_bad_key_or_value_is_reported_by_name_and_harms_no_member(cluster):
    """G1"""
    cluster.create_one_shard()
    running = cluster.incarnations()

    with promise_kept(cluster, budget=0):
        for key, value in {"no-such-setting": "yes", "maxmemory-policy": "sometimes"}.items():
            assert key in cluster.edit(config={key: value}).wait_stalled("InvalidConfig")
            cluster.edit(config=None).wait_ready()

    assert cluster.incarnations() == running


@pytest.mark.long
def test_config_files_are_included_and_a_change_in_them_is_applied(cluster, namespace):
    cluster.submit(shards=1, replicas=1, configFiles=[{"path": "tuning.conf", "configMapName": "tuning"}])
    assert "tuning" in cluster.wait_stalled("SecretMissing", "InvalidConfig")

    config_maps = namespace["configmaps"]
    config_maps.create({"metadata": {"name": "tuning"}, "data": {"tuning.conf": "maxmemory-samples 7\n"}})
    assert cluster.wait_ready().setting("maxmemory-samples") == {"7"}

    with promise_kept(cluster):
        config_maps.patch("tuning", {"data": {"tuning.conf": "maxmemory-samples 8\n"}})
        until(
            "every server has the new value",
            lambda: len(cluster.pods()) == 2 and cluster.setting("maxmemory-samples") == {"8"},
            tolerating=CLIENT_ERRORS,
        )
        cluster.wait_ready()


@pytest.mark.long
def test_a_sole_copy_keeps_its_data_as_the_log_is_turned_off_and_on(cluster):
    cluster.create_one_shard(replicas=0, allowDowntime=True)
    keys = fill(cluster)

    for setting in ("no", "yes"):
        cluster.edit(config={"appendonly": setting}).wait_ready()
        assert cluster.setting("appendonly") == {setting}
        keys += fill(cluster)
        cluster.roll()
        assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_replica_that_writes_depend_on_is_replaced_before_it_goes(cluster, namespace):
    cluster.create_one_shard(config={"min-replicas-to-write": 1})
    (replica,) = cluster.replicas()

    with promise_kept(cluster, budget=0):
        assert namespace.evict(replica).code == 429
        cluster.wait_replaced([replica])
