"""check.py PROBE: the driver's SQL on a current ClickHouse, which chdb embeds. It has no replication."""

import json
import subprocess
import sys
import tempfile
from urllib.parse import parse_qsl, urlsplit

from chdb.session import Session

SCHEMA = [
    "CREATE DATABASE `my.db` ENGINE = Atomic",
    "CREATE TABLE `my.db`.`it's` (id UInt64, note Nullable(String), tags Map(String, UInt8)) "
    "ENGINE = MergeTree PARTITION BY id ORDER BY id",
    "CREATE MATERIALIZED VIEW `my.db`.a_view ENGINE = AggregatingMergeTree ORDER BY id "
    "AS SELECT id, uniqState(note) AS n FROM `my.db`.`it's` GROUP BY id",
    "CREATE TABLE `my.db`.notes (id UInt64) ENGINE = Log",
    "CREATE TABLE `my.db`.empty (id UInt64) ENGINE = Log",
    "INSERT INTO `my.db`.notes VALUES (1)",
    "INSERT INTO `my.db`.`it's` VALUES (1, NULL, {'a': 1}), (2, 'b', {})",
    "ALTER TABLE `my.db`.`it's` DETACH PARTITION 2",
]
TABLES = "SELECT name, uuid, engine FROM system.tables WHERE database = 'my.db' ORDER BY name"

# The move needs replication, so its statements can only be parsed, and its checksums taken.
MOVE = [
    "SYSTEM SYNC REPLICA `a`.`b` LIGHTWEIGHT",
    "DROP TABLE IF EXISTS `a`.`b` SYNC",
    "CREATE TABLE `a`.`b` AS `a`.`c` ENGINE = ReplicatedMergeTree('/p', 'staging') ORDER BY id",
    "ALTER TABLE `a`.`b` FETCH PARTITION ID '1' FROM '/p'",
    "ALTER TABLE `a`.`b` ATTACH PARTITION ID '1' FROM `a`.`c`",
    "OPTIMIZE TABLE `a`.`b` PARTITION ID '1' FINAL",
]
HASH = "cityHash64(toString(tuple(*)))"

folder = tempfile.TemporaryDirectory()
session = Session(folder.name)


def run(sql, form="TSV"):
    return session.query(sql, form).bytes().decode()


def answer(request, created):
    sql = request["sql"]
    if request["host"] == "new" and not created:
        run("DROP DATABASE `my.db` SYNC")
    if request["host"] == "new":
        created.append(sql)
    if "name = 'readonly'" in sql:  # so that the questions about the fence are asked too
        run(sql)
        return json.dumps({"data": [{"n": 1}]})
    for name, value in parse_qsl(urlsplit(request["target"]).query):
        if name != "wait_end_of_query":
            run(f"SET {name} = {value}")
    return run(sql.removesuffix(" FORMAT JSON"), "JSON")


def probe():
    created = []
    with subprocess.Popen(
        [sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as process:
        while "sql" in (request := json.loads(process.stdout.readline())):
            try:
                reply = {"status": 200, "body": answer(request, created)}
            except RuntimeError as error:
                reply = {"status": 500, "body": str(error)}
            print(json.dumps(reply), file=process.stdin)
    return request


for statement in SCHEMA:
    run(statement)
for statement in MOVE:
    run(f"EXPLAIN AST {statement}")
for table in ("`my.db`.`it's`", f"`my.db`.`{run(TABLES).split()[0]}`"):
    sample = f"SELECT {HASH} FROM {table} WHERE {HASH} % 1 = 0"
    alike = f"SELECT count() FROM {table} WHERE startsWith(_part, '') AND {HASH} IN ({sample})"
    assert run(alike) == run(f"SELECT count() FROM {table}") != "0\n"
before = run(TABLES)

found = probe()

assert found["silence"] == found["lag"] == found["copy"] == "", found
assert found["readOnly"]
assert [name for name in found["withRows"] if not name.startswith(".inner")] == ["it's", "notes"], found
assert found["detached"] == ["my.db.it's/2_2_2_0"], found
assert run(TABLES) == before, "the copy has the same tables, with the same UUIDs"
print(f"ClickHouse {run('SELECT version()').strip()} takes the driver's SQL")
