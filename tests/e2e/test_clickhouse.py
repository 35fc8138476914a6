"""ClickHouseCluster, against real ClickHouse 18.16 and ZooKeeper."""

import json
import os
from pathlib import Path

import pytest

from harness import shardwarden
from harness.clickhouse import ClickHouse
from harness.database import CALL_ERRORS, RefusedError, promise_kept
from harness.faults import frozen, lose_volume, wipe_disk
from harness.managed import MOVABLE
from harness.nodes import NODES, Drains, uncordon_all
from harness.wait import throughout, until

long, exclusive = pytest.mark.long, pytest.mark.exclusive

MOVE = "/shardwarden/move"


@pytest.fixture
def clickhouse(namespace):
    return ClickHouse(namespace)


def assert_no_stale_replicas(clickhouse):
    with clickhouse.zookeeper() as zookeeper:
        tables = [f"/clickhouse/{shard}/table0" for shard in range(4)]
        registered = {
            name
            for table in tables
            if zookeeper.exists(table)
            for name in zookeeper.get_children(f"{table}/replicas")
        }
    assert registered == {pod.name for pod in clickhouse.pods()}


def wait_retired(clickhouse, pod):
    until(
        f"{pod.name} is retired", lambda: clickhouse.status and not clickhouse.member(pod.name), timeout=150
    )
    clickhouse.wait_ready()


@exclusive
def test_a_roll_takes_the_shards_together_and_keeps_each_row_once(clickhouse):
    clickhouse.create(shards=3, replicas=2).add_table("rows")
    old = clickhouse.pods()
    text = "a < b & \"c\" ]]> $(POD_IP) 'd'"

    with promise_kept(clickhouse):
        clickhouse.edit(
            config={"macros": {"note": text}, "profiles": {"default": {"max_threads": 3}}}
        ).wait_replaced(old)

    statuses = [
        change.obj.get("status", {}) for change in clickhouse.namespace.watch("clickhouseclusters").history
    ]
    assert max(len(status.get("disruptions", [])) for status in statuses) == 3
    note = "SELECT substitution FROM system.macros WHERE macro = 'note' FORMAT JSONEachRow"
    assert json.loads(clickhouse.sql(note)[0]) == {"substitution": text}
    assert clickhouse.sql("SELECT value FROM system.settings WHERE name = 'max_threads'") == ["3"]


@long
@exclusive
def test_draining_every_node_at_once_keeps_each_shard_and_the_quorum(clickhouse):
    clickhouse.create(shards=2, replicas=2, storage=MOVABLE, keeper={"replicas": 3}).add_table("rows")
    old = clickhouse.members()

    with promise_kept(clickhouse), Drains(NODES.names(), "--pod-selector=shardwarden.io/cluster") as drains:
        drains.wait_refused()
        uncordon_all()
        drains.finish()
        clickhouse.wait_replaced(old)


@long
def test_a_replica_that_lags_does_not_count(clickhouse, namespace):
    """A1"""
    clickhouse.create(replicas=2).add_table("rows")
    ahead, behind = clickhouse.pods()
    clickhouse.sql("SYSTEM STOP FETCHES `rows local`", behind)
    clickhouse.sql("INSERT INTO `rows local` (id) VALUES (0)", ahead)

    assert f"{behind.name} is still fetching" in namespace.evict(ahead).message
    clickhouse.sql("SYSTEM START FETCHES `rows local`", behind)
    until("it may go", lambda: namespace.evict(ahead).granted)


@long
@exclusive
def test_replicas_grow_and_shrink_under_odd_names(namespace):
    """F3"""
    clickhouse = ClickHouse(namespace, database="my.db 'x'").create(replicas=2).add_table('a `b` "c".d\\')

    with promise_kept(clickhouse):
        clickhouse.edit(replicas=3)
        newcomer = until(
            "it takes traffic",
            lambda: [p for p in clickhouse.pods()[2:] if "shardwarden.io/role" in p.labels],
        )
        assert (
            int(
                clickhouse.sql(
                    f"SELECT count() FROM {clickhouse.full_name(clickhouse.tables[0] + ' local')}",
                    newcomer[0],
                )[0]
            )
            >= 200
        )
        clickhouse.wait_ready().edit(replicas=1).wait_ready()

    assert_no_stale_replicas(clickhouse)


@long
def test_a_replica_with_data_of_its_own_is_not_removed(clickhouse):
    """F1"""
    clickhouse.create(replicas=2).add_table("rows")
    going = clickhouse.pods()[1]
    for statement in (
        "CREATE TABLE notes (id UInt64) ENGINE = Log",
        "INSERT INTO notes VALUES (1)",
        "CREATE TABLE old (id UInt64) ENGINE = MergeTree PARTITION BY id ORDER BY id",
        "INSERT INTO old VALUES (7)",
        "ALTER TABLE old DETACH PARTITION 7",
    ):
        clickhouse.sql(statement, going)

    message = clickhouse.edit(replicas=1).wait_stalled("DataNotReplicated")
    assert "`notes`" in message
    assert "old/detached/7_" in message
    clickhouse.sql("DROP TABLE notes", going)
    clickhouse.sql("DROP TABLE old", going)
    wait_retired(clickhouse, going)
    assert clickhouse.wrong() == []


@long
def test_a_replica_with_unsent_inserts_is_not_removed(clickhouse):
    """F1"""
    clickhouse.create(shards=2, replicas=2).add_table("rows")
    going = clickhouse.shard(0)[1]
    clickhouse.sql("CREATE TABLE `late local` (id UInt64) ENGINE = Null", going)
    clickhouse.sql(
        "CREATE TABLE late (id UInt64) ENGINE = Distributed('default', 'default', 'late local', 1)", going
    )
    clickhouse.sql("INSERT INTO late VALUES (7)", going)  # the other shard has no such table yet

    clickhouse.edit(replicas=1).wait_saying(f"{going.name} still has unsent Distributed inserts")
    throughout("it stays", lambda: not clickhouse.namespace.is_gone(going))

    def refusal():
        eviction = clickhouse.namespace.evict(clickhouse.shard(0)[0], dryRun=["All"])
        assert not eviction.granted
        return eviction.message

    until("it is back from ending its sessions", lambda: f"{going.name} is closed to clients" in refusal())

    until("the other shard has one replica", lambda: len(clickhouse.shard(1)) == 1)
    (target,) = clickhouse.shard(1)
    clickhouse.sql("CREATE TABLE `late local` (id UInt64) ENGINE = Log", target)
    wait_retired(clickhouse, going)
    assert clickhouse.sql("SELECT id FROM `late local`", target) == ["7"]


@long
@exclusive
@pytest.mark.parametrize("step", ["staging", "attaching", "attached"])
def test_a_shard_with_rows_goes_only_by_a_move_that_outlives_the_operator(namespace, step):
    """F1, B1"""
    clickhouse = ClickHouse(namespace, database="my.db 'x'").create(shards=2, replicas=2).add_table("a `b`")
    clickhouse.add_table("folded", "ReplacingMergeTree")

    with promise_kept(clickhouse), clickhouse.zookeeper() as zookeeper:
        clickhouse.edit(shards=3).wait_ready()
        for table in clickhouse.tables:
            clickhouse.write(table, 3000)
        until(
            "it has rows",
            lambda: clickhouse.sql(
                f"SELECT 1 FROM {clickhouse.full_name('folded local')} LIMIT 1", clickhouse.shard(2)[0]
            ),
        )
        assert "`folded local`" in clickhouse.edit(shards=2).wait_stalled("ShardNotEmpty")

        killed = []

        @zookeeper.DataWatch(MOVE)
        def kill_at_step(record, _stat):
            if record and json.loads(record)["step"] == step and not killed:
                killed.append(shardwarden.kill())

        clickhouse.edit(onShardRemoval="MoveData").wait_ready(timeout=240)

    assert killed
    assert len(clickhouse.pods()) == 4
    assert_no_stale_replicas(clickhouse)


@long
def test_a_lost_disk_is_rebuilt_and_a_lost_last_copy_waits_for_a_person(clickhouse):
    """E1"""
    clickhouse.create(shards=2, replicas=2).add_table("rows")
    assert clickhouse.wrong() == []
    victim = clickhouse.shard(1)[0]

    wipe_disk(clickhouse, victim)
    wait_retired(clickhouse, victim)
    assert clickhouse.wrong() == []
    assert_no_stale_replicas(clickhouse)

    (last,) = clickhouse.edit(replicas=1).wait_ready().shard(1)
    lose_volume(clickhouse, last)
    until("its successor can no longer fetch from it", lambda: clickhouse.namespace.is_gone(last))
    assert f"accept-data-loss={last.name}" in clickhouse.wait_stalled("DataUnavailable")
    clickhouse.annotate("accept-data-loss", last.name)
    wait_retired(clickhouse, last)
    assert clickhouse.sql("SELECT count() FROM `rows local`", clickhouse.shard(1)[0]) == ["0"]
    assert_no_stale_replicas(clickhouse)


@long
@exclusive
def test_an_ephemeral_replica_is_fenced_and_replaced_before_it_is_evicted(clickhouse, namespace):
    clickhouse.create(replicas=2, storage={"ephemeral": True}).add_table("rows")
    old = clickhouse.pods()[0]

    with promise_kept(clickhouse):
        assert "takes new data" in namespace.evict(old).message
        clickhouse.wait_replaced([old])


@long
def test_a_server_takes_a_change_to_its_files_that_their_times_do_not_show(clickhouse, namespace):
    """As when two changes fall in one second."""
    (pod,) = clickhouse.create(replicas=1).pods()
    throughout("it serves, and reads its files", lambda: clickhouse.sql("SELECT 1", pod))
    mounted = f"[0-9]*/root/var/lib/kubelet/pods/{pod.uid}/volumes/*projected/shardwarden-operator"
    folder = next(Path("/proc").glob(mounted))
    users, times = (folder / "users.xml").read_text(), {file: file.stat() for file in folder.glob("*.xml")}

    with frozen(pod):
        clickhouse.password = "second"
        namespace["secrets"].patch("events-auth", {"stringData": {"password": clickhouse.password}})
        until("the file has changed", lambda: (folder / "users.xml").read_text() != users)
        for file, before in times.items():
            os.utime(file, (before.st_atime, before.st_mtime))

    until("the new password works", lambda: clickhouse.sql("SELECT 1", pod), 20, tolerating=CALL_ERRORS)


@long
def test_the_password_changes_without_a_restart_and_a_bad_key_touches_no_member(clickhouse, namespace):
    """I1, G1"""
    clickhouse.create(replicas=2).add_table("rows")
    running, old_password = clickhouse.incarnations(), clickhouse.password

    clickhouse.password = "<new> & 'odd'"
    namespace["secrets"].patch("events-auth", {"stringData": {"password": clickhouse.password}})
    until(
        "the new password works",
        lambda: all(clickhouse.sql("SELECT 1", pod) for pod in clickhouse.pods()),
        tolerating=CALL_ERRORS,
    )
    assert "a b" in clickhouse.edit(config={"logger": {"a b": 1}}).wait_stalled("InvalidConfig")

    assert clickhouse.wrong() == []
    assert clickhouse.incarnations() == running
    for clickhouse.password in (old_password, None):
        with pytest.raises(RefusedError, match="401"):
            clickhouse.sql("SELECT 1")
